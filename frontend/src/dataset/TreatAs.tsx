import type { Column, Treatment } from "../api";
import { Select } from "../parts/fields";
import { type ChoicesProps, treatment } from "./choices";

/** How one item is treated in this analysis. */
export function TreatAs({ column, choices, change }: ChoicesProps & { column: Column }) {
  const { name } = column;
  return (
    <div class="buttons">
      <Select<Treatment>
        label={`Treat ${name} as`}
        value={treatment(column, choices)}
        options={[
          ["categorical", "Categorical"],
          ["ordinal", "Ordinal"],
          ["continuous", "Continuous"],
        ]}
        onChange={(to) => change({ treatByItem: new Map(choices.treatByItem).set(name, to) })}
      />
    </div>
  );
}
