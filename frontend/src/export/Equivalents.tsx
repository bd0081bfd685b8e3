import { useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { Segments } from "../parts/fields";
import { Icon } from "../parts/Icon";
import { ErrorNotice } from "../parts/Notice";
import { queries } from "../queries";
import { useCopy } from "./clipboard";

type Way = "command" | "python" | "curl";

/** The same analysis, as someone who programs would run it. */
export function Equivalents({ analysisId }: { analysisId: string }) {
  const { data, error } = useQuery(queries.equivalents(analysisId));
  const [way, setWay] = useState<Way>("command");
  const { copy, outcome } = useCopy();
  if (!data) return <ErrorNotice error={error} />;
  const needs = {
    command: data.needs_spec_file && " Put the spec file there too.",
    python: "",
    curl: " It needs jq, and a token from “latentia token” in LATENTIA_TOKEN.",
  };
  return (
    <section class="equivalents stack tight" aria-label="The same analysis as code">
      <header>
        <Segments<Way>
          label="Language"
          value={way}
          options={[
            ["command", "Command"],
            ["python", "Python"],
            ["curl", "curl"],
          ]}
          onChange={setWay}
        />
        <small>Run it in the folder of your data file.{needs[way]}</small>
        <small aria-live="polite">{outcome}</small>
        <button class="button small" onClick={() => copy({ "text/plain": data[way] })}>
          <Icon name="copy" /> Copy
        </button>
      </header>
      <pre tabIndex={0}>{data[way]}</pre>
    </section>
  );
}
