import { useState } from "preact/hooks";
import { type Analysis, isActive, type Report, type Topic } from "../api";
import { classCount } from "../format";
import { Checkbox } from "../parts/fields";
import { Figure } from "../parts/Figure";
import { Icon } from "../parts/Icon";
import { modelUrl } from "../urls";
import { Bootstrap } from "./Bootstrap";
import { Decision } from "./Decision";
import { FitTable } from "./FitTable";

interface Props {
  analysis: Analysis;
  report: Report;
  nClasses?: number;
  topic?: Topic;
}

/** All the evidence on the number of classes, and the user's decision. */
export function Enumeration({ analysis, report: { table, elbow }, nClasses, topic }: Props) {
  const [withExtras, setWithExtras] = useState(false);
  const fitting = isActive(analysis.status) && !analysis.blrt_status;
  const testable = analysis.result?.models.some(
    (model) => model.n_classes > 1 && !model.flags.length && !model.unavailable.blrt,
  );

  return (
    <section class="card" aria-labelledby="enumeration">
      <header>
        <div>
          <h2 id="enumeration">How many classes?</h2>
          <p class="summary" role="status">
            {fitting ? "Each model appears as soon as it is fitted." : table.summary}
          </p>
        </div>
        {!fitting && table.suggested !== null && (
          <a class="button" href={modelUrl(analysis.id, table.suggested)}>
            View {classCount(table.suggested)} (lowest BIC) <Icon name="next" />
          </a>
        )}
      </header>
      <FitTable {...{ analysis, table, withExtras, topic }} selected={nClasses} />
      <div class="table-key">
        <p>
          <mark>Highlighted</mark> is each index’s choice. {table.note}
        </p>
        <Checkbox checked={withExtras} onChange={setWithExtras}>
          Show Bayes factors and model probabilities
        </Checkbox>
      </div>
      {analysis.status === "done" && testable && <Bootstrap analysis={analysis} />}
      <div class="elbow">
        <Figure figure={elbow} label="Elbow plot" />
        {!fitting && <Decision analysis={analysis} likeliest={[nClasses, table.suggested]} />}
      </div>
    </section>
  );
}
