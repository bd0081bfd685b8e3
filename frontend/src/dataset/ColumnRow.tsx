import { useMemo } from "preact/hooks";
import type { Column } from "../api";
import { ColumnFacts } from "../data/ColumnFacts";
import { toggled } from "../sets";
import { type ChoicesProps, isItem, roleOf, treatment } from "./choices";
import { Distribution } from "./Distribution";
import { TreatAs } from "./TreatAs";

export interface RowOptions extends ChoicesProps {
  /** Whether to offer the settings that few items need. */
  advanced: boolean;
}

export function ColumnRow(props: RowOptions & { column: Column }) {
  const { column, choices, change, editor, advanced } = props;
  const { name } = column;
  const distribution = useMemo(() => <Distribution column={column} />, [column]);
  const ticked = isItem(column, choices);
  const role = roleOf(column, choices);
  const treat = treatment(column, choices);
  const isUnusual = ticked && treat !== column.kind && column.kind !== "text";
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
        <ColumnFacts {...{ column, editor, role }} treat={isUnusual ? treat : null} />
        {ticked && advanced && <TreatAs {...props} />}
      </div>
      {distribution}
    </li>
  );
}
