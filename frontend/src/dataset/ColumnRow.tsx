import { useMemo } from "preact/hooks";
import type { Column } from "../api";
import { count, percent } from "../format";
import { toggled } from "../sets";
import { type ChoicesProps, isItem, roleOf, treatment } from "./choices";
import { ColumnOptions } from "./ColumnOptions";
import { Distribution } from "./Distribution";

export interface RowOptions extends ChoicesProps {
  nRows: number;
  /** Whether to offer the settings that few items need. */
  advanced: boolean;
}

export function ColumnRow(props: RowOptions & { column: Column; original: Column }) {
  const { column, choices, change, nRows } = props;
  const { name } = column;
  const distribution = useMemo(() => <Distribution column={column} />, [column]);
  const ticked = isItem(column, choices);
  const role = roleOf(column, choices);
  const treat = treatment(column, choices);

  const facts = [
    role ?? describe(column),
    ticked && treat !== column.kind && column.kind !== "text" && `treated as ${treat}`,
    column.n_missing > 0 && `${percent(column.n_missing / nRows)} missing`,
  ];
  return (
    <li class={ticked ? "ticked" : undefined}>
      <div class="column-text">
        <label>
          <input
            type="checkbox"
            checked={ticked}
            disabled={Boolean(role) || column.kind === "empty"}
            onChange={() => change({ items: toggled(choices.items, name) })}
          />
          {name}
        </label>
        <small>{facts.filter(Boolean).join(" · ")}</small>
        {column.note && <small class="column-note">{column.note}</small>}
        <ColumnOptions {...props} />
      </div>
      {distribution}
    </li>
  );
}

function describe({ kind, categories, ordered, as_decimal }: Column) {
  if (as_decimal) return "Numbers, in doubt";
  if (kind !== "categorical") return { continuous: "Numbers", text: "Text", empty: "Empty" }[kind];
  if (categories.length <= 2) return count(categories.length, "category", "categories");
  return ordered ? `${categories.length}-point scale` : `${categories.length} unordered categories`;
}
