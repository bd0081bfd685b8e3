import { type Column, membershipUrl } from "../api";
import { Icon } from "../parts/Icon";
import { useIdColumn } from "./useIdColumn";

interface Props {
  analysisId: string;
  nClasses: number;
  columns: Column[];
}

export function Membership({ analysisId, nClasses, columns }: Props) {
  const [idColumn, idField] = useIdColumn(columns);
  return (
    <section class="membership" aria-labelledby="membership">
      <div>
        <h3 id="membership">Who is in which class?</h3>
        <p class="muted">
          One line for each row of your file, with the most likely class and the probability of each
          class.
        </p>
      </div>
      {idField}
      <a class="button" href={membershipUrl(analysisId, nClasses, idColumn)} download="classes.csv">
        <Icon name="download" /> Download class membership (CSV)
      </a>
    </section>
  );
}
