import { someOf } from "../format";
import { Segments } from "../parts/fields";
import { type ChoicesProps, chosenItems, type Meaning } from "./choices";
import { FIT_FORM } from "./FitForm";

/** What the file leaves in doubt, and only the user can settle. */
export function Questions({ columns, choices, change }: ChoicesProps) {
  const frequency = columns.find((column) => column.likely_frequency)?.name;
  const items = chosenItems(columns, choices);
  const codes = [...new Set(items.flatMap((item) => item.doubtful_codes))];
  if (frequency === undefined && !codes.length) return null;

  const itemsWith = (code: string) =>
    items.filter((item) => item.doubtful_codes.includes(code)).map((item) => item.name);
  const counts = choices.frequency === frequency ? "yes" : "no";

  return (
    <section class="card questions" aria-labelledby="questions">
      <h2 id="questions">Before you fit</h2>
      {frequency !== undefined && (
        <div>
          <p>
            <strong>Does “{frequency}” count the people in each row?</strong>
            <small>The file looks like a table of answer patterns and their frequencies.</small>
          </p>
          <Segments
            label={`Does ${frequency} count the people in each row?`}
            value={choices.frequency === undefined ? undefined : counts}
            requiredBy={FIT_FORM}
            options={[
              ["yes", "Yes, it is a count"],
              ["no", "No"],
            ]}
            onChange={(answer) => change({ frequency: answer === "yes" ? frequency : "" })}
          />
        </div>
      )}
      {codes.map((code) => (
        <div key={code}>
          <p>
            <strong>What does “{code}” mean?</strong>
            <small>
              It may be a code for a missing answer. It is in {someOf(itemsWith(code))}.
            </small>
          </p>
          <Segments<Meaning>
            label={`What does ${code} mean?`}
            value={choices.doubtfulCodes.get(code)}
            requiredBy={FIT_FORM}
            options={[
              ["missing", "No answer"],
              ["valid", "A real answer"],
            ]}
            onChange={(meaning) =>
              change({ doubtfulCodes: new Map(choices.doubtfulCodes).set(code, meaning) })
            }
          />
        </div>
      ))}
    </section>
  );
}
