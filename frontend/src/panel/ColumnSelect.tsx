import { useState } from "preact/hooks";
import { asOptions, type ChoiceProps, Select } from "../parts/fields";

type Props = Omit<ChoiceProps<string>, "options"> & {
  value: string;
  names: string[];
  none: string;
};

/** It lists the columns only once it is used: a grid can have hundreds, of a thousand each. */
export function ColumnSelect({ names, none, ...props }: Props) {
  const [used, setUsed] = useState(false);
  const listed = used ? names : [props.value].filter(Boolean);
  return (
    <div
      class={props.value ? undefined : "unset"}
      onPointerEnter={() => setUsed(true)}
      onFocusIn={() => setUsed(true)}
    >
      <Select {...props} options={[["", none], ...asOptions(listed)]} />
    </div>
  );
}
