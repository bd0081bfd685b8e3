import { useState } from "preact/hooks";
import type { Column, Treatment } from "../api";
import { Select } from "../parts/fields";
import { type ChoicesProps, isItem, treatment } from "./choices";
import { OrderDialog } from "./OrderDialog";
import { answersOf, type Marks } from "./reading";

interface Props extends ChoicesProps {
  column: Column;
  original: Column;
  advanced: boolean;
}

/** How one column is to be read and treated, as far as that is in doubt or asked for. */
export function ColumnOptions({ column, original, choices, change, advanced }: Props) {
  const { name } = column;
  const [ordering, setOrdering] = useState(false);
  const ticked = isItem(column, choices);
  const treat = treatment(column, choices);
  const readings = {
    "": original.as_decimal && "Say how to read it",
    decimal: "Decimal numbers",
    thousands: original.as_thousands && "Thousands separators",
  };
  const orderInDoubt = original.order_assumed || !original.ordered;
  const canOrder = column.kind === "categorical" && column.categories.length > 2;

  return (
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
      {ordering && (
        <OrderDialog
          answers={answersOf(column).map(({ label }) => label)}
          onOrder={(order) => change({ orders: [...choices.orders, order] })}
          onClose={() => setOrdering(false)}
        />
      )}
    </div>
  );
}
