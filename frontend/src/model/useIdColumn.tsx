import { useState } from "preact/hooks";
import type { Column } from "../api";
import { asOptions, SelectField } from "../parts/fields";

const ID_NAME = /(^|[\W_]|response|respondent|participant)id$/i;

/** The column that identifies people in a download, and the field that chooses it. */
export function useIdColumn(columns: Column[]) {
  const names = columns.map(({ name }) => name);
  const [idColumn, setIdColumn] = useState(names.find((name) => ID_NAME.test(name)) ?? "");
  const field = (
    <SelectField
      label="Identify people by"
      value={idColumn}
      options={[["", "Row number"], ...asOptions(names)]}
      onChange={setIdColumn}
    />
  );
  return [idColumn, field] as const;
}
