import { useState } from "preact/hooks";
import { type Column, membershipUrl } from "../api";
import { asOptions, SelectField } from "../parts/fields";
import { Icon } from "../parts/Icon";

const ID_NAME = /(^|[\W_]|response|respondent|participant)id$/i;

interface Props {
  analysisId: string;
  nClasses: number;
  columns: Column[];
}

export function Membership({ analysisId, nClasses, columns }: Props) {
  const names = columns.map(({ name }) => name);
  const [idColumn, setIdColumn] = useState(names.find((name) => ID_NAME.test(name)) ?? "");
  return (
    <section class="membership" aria-labelledby="membership">
      <div>
        <h3 id="membership">Who is in which class?</h3>
        <p class="muted">
          One line for each row of your file, with the most likely class and the probability of each
          class.
        </p>
      </div>
      <SelectField
        label="Identify people by"
        value={idColumn}
        options={[["", "Row number"], ...asOptions(names)]}
        onChange={setIdColumn}
      />
      <a class="button" href={membershipUrl(analysisId, nClasses, idColumn)} download="classes.csv">
        <Icon name="download" /> Download class membership (CSV)
      </a>
    </section>
  );
}
