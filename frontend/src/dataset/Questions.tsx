import type { Column } from "../api";
import { someOf } from "../format";
import { type ChoiceProps, Segments } from "../parts/fields";
import { type ChoicesProps, chosenItems, isItem, type Meaning } from "./choices";
import { FIT_FORM } from "./FitForm";
import type { Marks } from "./reading";

const BLANK = "blank";

/** What the file leaves in doubt, and only the user can settle. */
export function Questions(props: ChoicesProps & { originals: Column[] }) {
  const { columns, originals, choices, change } = props;
  const frequency = columns.find((column) => column.likely_frequency)?.name;
  const items = chosenItems(columns, choices);
  const codes = [...new Set(items.flatMap((item) => item.doubtful_codes))];
  const marked = originals.filter((column) => column.as_decimal && column.as_thousands);
  if (frequency === undefined && !codes.length && !marked.length) return null;

  const itemsWith = (code: string) =>
    someOf(items.filter((item) => item.doubtful_codes.includes(code)).map((item) => item.name));
  const counts = choices.frequency === frequency ? "yes" : "no";
  const example = `1${marked[0]?.as_thousands?.thousands_mark}200`;
  const readings = new Set(marked.map(({ name }) => choices.marks.get(name)));

  return (
    <section class="card questions" aria-labelledby="questions">
      <h2 id="questions">Before you fit</h2>
      {frequency !== undefined && (
        <Question
          label={`Does “${frequency}” count the people in each row?`}
          detail="The file looks like a table of answer patterns and their frequencies."
          value={choices.frequency === undefined ? undefined : counts}
          options={[
            ["yes", "Yes, it is a count"],
            ["no", "No"],
          ]}
          onChange={(answer) => change({ frequency: answer === "yes" ? frequency : "" })}
        />
      )}
      {marked.length > 0 && (
        <Question<Marks>
          label={`What does a number such as “${example}” mean?`}
          detail={`Such numbers are in ${someOf(marked.map(({ name }) => name))}.`}
          value={readings.size === 1 ? [...readings][0] : undefined}
          optional={!marked.some((each) => isItem(each, choices) && !choices.marks.has(each.name))}
          options={[
            ["decimal", "One point two"],
            ["thousands", "Twelve hundred"],
          ]}
          onChange={(answer) => {
            const answers = marked.map(({ name }) => [name, answer] as const);
            change({ marks: new Map([...choices.marks, ...answers]) });
          }}
        />
      )}
      {codes.map((code) => (
        <Question<Meaning>
          key={code}
          label={`What does ${code === BLANK ? "a blank" : `“${code}”`} mean?`}
          detail={
            code === BLANK
              ? `Only one answer and blanks appear in ${itemsWith(code)}, as in a tick box.`
              : `It may be a code for a missing answer. It is in ${itemsWith(code)}.`
          }
          value={choices.doubtfulCodes.get(code)}
          options={[
            ["missing", "No answer"],
            ["valid", code === BLANK ? "Not ticked" : "A real answer"],
          ]}
          onChange={(meaning) =>
            change({ doubtfulCodes: new Map(choices.doubtfulCodes).set(code, meaning) })
          }
        />
      ))}
    </section>
  );
}

function Question<Value extends string>(
  props: ChoiceProps<Value> & { detail: string; optional?: boolean },
) {
  return (
    <div>
      <p>
        <strong>{props.label}</strong>
        <small>{props.detail}</small>
      </p>
      <Segments {...props} requiredBy={props.optional ? undefined : FIT_FORM} />
    </div>
  );
}
