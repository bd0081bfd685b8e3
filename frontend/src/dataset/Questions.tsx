import { ColumnQuestions } from "../data/ColumnQuestions";
import { hasDoubtfulMarks } from "../data/columns";
import { Question } from "../data/Question";
import { Segments } from "../parts/fields";
import { type ChoicesProps, chosenItems, isItem, treatment, typedCodes } from "./choices";

const frequencyColumn = ({ columns }: ChoicesProps) =>
  columns.find((column) => column.likely_frequency)?.name;

const settledCodes = ({ choices }: ChoicesProps) => [
  ...typedCodes(choices.missing),
  ...typedCodes(choices.valid),
];

/** Says so if a question keeps the chosen items from being read. */
export function whatIsOpen(form: ChoicesProps) {
  const settled = settledCodes(form);
  const open =
    (frequencyColumn(form) !== undefined && form.choices.frequency === undefined) ||
    chosenItems(form.columns, form.choices).some(
      (item) =>
        hasDoubtfulMarks(item) || item.doubtful_codes.some((code) => !settled.includes(code)),
    );
  return open ? "Answer the questions above first" : undefined;
}

/** What the file leaves in doubt, and only the user can settle. Without any, it is hidden. */
export function Questions(form: ChoicesProps) {
  const { columns, choices, change, editor } = form;
  const frequency = frequencyColumn(form);
  const label = `Does “${frequency}” count the people in each row?`;
  const counts = choices.frequency === frequency ? "yes" : "no";
  const noItems = !chosenItems(columns, choices).length;
  const asked = columns.filter(
    (each) => isItem(each, choices) || hasDoubtfulMarks(each) || (noItems && each.choices),
  );
  return (
    <section class="card questions" aria-labelledby="questions">
      <h2 id="questions">Before you fit</h2>
      {frequency !== undefined && (
        <Question
          label={label}
          detail="The file looks like a table of answer patterns and their frequencies."
        >
          <Segments
            label={label}
            value={choices.frequency === undefined ? undefined : counts}
            options={[
              ["yes", "Yes, it is a count"],
              ["no", "No"],
            ]}
            onChange={(answer) => change({ frequency: answer === "yes" ? frequency : "" })}
          />
        </Question>
      )}
      <ColumnQuestions
        columns={asked}
        editor={editor}
        needsOrder={(column) => treatment(column, choices) !== "categorical"}
        settled={settledCodes(form)}
        pools={choices.pools}
      />
    </section>
  );
}
