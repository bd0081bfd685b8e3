import type { Assignment } from "../api";
import { SelectField } from "../parts/fields";

export function AssignmentField(props: {
  value: Assignment;
  onChange: (value: Assignment) => void;
}) {
  return (
    <SelectField<Assignment>
      label="Assign people"
      hint="How people are placed before the errors of that are corrected. It seldom matters much."
      options={[
        ["modal", "To the likeliest one (modal)"],
        ["proportional", "Partly to each (proportional)"],
      ]}
      {...props}
    />
  );
}
