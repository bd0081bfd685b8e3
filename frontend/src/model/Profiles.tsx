import { useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import type { Analysis, Model, ProfileStyle } from "../api";
import { capitalised, count, nouns } from "../format";
import { Segments } from "../parts/fields";
import { Figure } from "../parts/Figure";
import { ErrorNotice } from "../parts/Notice";
import { queries } from "../queries";
import { Wording } from "./Wording";

export function Profiles({ analysis, model }: { analysis: Analysis; model: Model }) {
  const noun = nouns(analysis.spec).one;
  const items = analysis.result?.items ?? [];
  const nominal = items.filter((item) => item.mean === null && item.categories.length > 2);
  const [style, setStyle] = useState<ProfileStyle>(
    items.length > 1 && nominal.length < items.length ? "lines" : "bars",
  );
  const figure = useQuery(queries.profiles(analysis.id, model.n_classes, style));

  return (
    <div class="profiles stack tight">
      <header>
        <h3>How each {noun} answers</h3>
        <Segments<ProfileStyle>
          label="Profile style"
          value={style}
          options={[
            ["lines", "Lines"],
            ["bars", "Bars"],
          ]}
          onChange={setStyle}
        />
      </header>
      <ErrorNotice error={figure.error} />
      {figure.data ? (
        <Figure figure={figure.data} label={`${capitalised(noun)} profiles`} />
      ) : (
        <div class="figure" />
      )}
      {"responses" in model && model.responses.length > 1 && (
        <small>
          The answers differ by wave, chain or group. These are those of the last wave, in the first
          chain and group. All are below.
        </small>
      )}
      {style === "lines" && (
        <small>
          Click a {noun} in the legend to hide it, or double-click to see it alone.
          {nominal.length > 0 &&
            ` The bars also show ${count(nominal.length, "item")} whose answers have no order.`}
        </small>
      )}
      <Wording items={items} />
    </div>
  );
}
