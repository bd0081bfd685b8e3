import { useMemo, useState } from "preact/hooks";
import type { Column, Treatment } from "../api";
import { count, percent } from "../format";
import { Select } from "../parts/fields";
import { toggled } from "../sets";
import { type ChoicesProps, isItem, roleOf, treatment } from "./choices";
import { Distribution } from "./Distribution";
import { OrderDialog } from "./OrderDialog";
import { answersOf, type Marks } from "./reading";

export interface RowOptions extends ChoicesProps {
  nRows: number;
  /** Whether to offer the settings that few items need. */
  advanced: boolean;
}

export function ColumnRow(props: RowOptions & { column: Column; original: Column }) {
  const { column, original, choices, change, nRows, advanced } = props;
  const { name } = column;
  const [ordering, setOrdering] = useState(false);
  const distribution = useMemo(() => <Distribution column={column} />, [column]);
  const ticked = isItem(column, choices);
  const role = roleOf(column, choices);
  const treat = treatment(column, choices);

  const facts = [
    role ?? describe(column),
    ticked && treat !== column.kind && column.kind !== "text" && `treated as ${treat}`,
    column.n_missing > 0 && `${percent(column.n_missing / nRows)} missing`,
  ];
  const readings = {
    "": original.as_decimal && "Say how to read it",
    decimal: "Decimal numbers",
    thousands: original.as_thousands && "Thousands separators",
  };
  const orderInDoubt = original.order_assumed || !original.ordered;
  const canOrder = column.kind === "categorical" && column.categories.length > 2;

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
        <div class="buttons">
          {(original.as_decimal ?? (advanced && original.as_thousands)) && (
            <Select<Marks | "">
              label={`Read ${name} as`}
              value={choices.marks.get(name) ?? (original.as_decimal ? "" : "decimal")}
              options={Object.entries(readings).filter(([, text]) => text) as [Marks, string][]}
              onChange={(to) => to && change({ marks: new Map(choices.marks).set(name, to) })}
            />
          )}
          {ticked && advanced && (
            <Select<Treatment>
              label={`Treat ${name} as`}
              value={treat}
              options={[
                ["categorical", "Categorical"],
                ["ordinal", "Ordinal"],
                ["continuous", "Continuous"],
              ]}
              onChange={(to) => change({ treatByItem: new Map(choices.treatByItem).set(name, to) })}
            />
          )}
          {ticked && canOrder && (orderInDoubt || (advanced && !column.numeric)) && (
            <button
              class="text-button"
              aria-label={`Set the order of ${name}`}
              onClick={() => setOrdering(true)}
            >
              Set the order…
            </button>
          )}
        </div>
      </div>
      {distribution}
      {ordering && (
        <OrderDialog
          answers={answersOf(column).map(({ label }) => label)}
          onOrder={(order) => change({ orders: [...choices.orders, order] })}
          onClose={() => setOrdering(false)}
        />
      )}
    </li>
  );
}

function describe({ kind, categories, ordered, as_decimal }: Column) {
  if (as_decimal) return "Numbers, in doubt";
  if (kind !== "categorical") return { continuous: "Numbers", text: "Text", empty: "Empty" }[kind];
  if (categories.length <= 2) return count(categories.length, "category", "categories");
  return ordered ? `${categories.length}-point scale` : `${categories.length} unordered categories`;
}
