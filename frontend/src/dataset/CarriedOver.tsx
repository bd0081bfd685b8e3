import { rowFilters, someOf } from "../format";
import { Icon } from "../parts/Icon";
import { type ChoicesProps, refinements } from "./choices";

/** Settings that a refit added to the earlier analysis. They stay until they are removed. */
export function CarriedOver({ columns, choices, change }: ChoicesProps) {
  const { merge, dependent, effort } = refinements(columns, choices);
  const entries = [
    ...merge.map((each) => ({
      text: `Merge ${someOf(each.categories)} in ${each.items ? someOf(each.items) : "every item"}`,
      without: { merge: merge.filter((other) => other !== each) },
    })),
    ...dependent.map((pair) => ({
      text: `Allow dependence of “${pair[0]}” and “${pair[1]}”`,
      without: { dependent: dependent.filter((other) => other !== pair) },
    })),
    ...rowFilters(choices).map((text) => ({ text: `Keep ${text}`, without: { only: {} } })),
    ...(effort > 1 ? [{ text: `Search with effort ${effort}`, without: { effort: 1 } }] : []),
  ];
  if (!entries.length) return null;
  return (
    <ul class="carried-over" aria-label="Kept from the earlier analysis">
      {entries.map(({ text, without }) => (
        <li key={text}>
          <small>{text}</small>
          <button
            class="icon-button"
            aria-label={`Remove: ${text}`}
            onClick={() => change(without)}
          >
            <Icon name="bin" />
          </button>
        </li>
      ))}
    </ul>
  );
}
