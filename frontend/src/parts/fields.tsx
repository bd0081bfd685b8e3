import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

export function Field(props: { label: string; hint?: string; children: ComponentChildren }) {
  return (
    <div class="field">
      <label>
        <span>{props.label}</span>
        {props.children}
      </label>
      {props.hint && <small>{props.hint}</small>}
    </div>
  );
}

export interface ChoiceProps<Value> {
  label: string;
  value: Value | undefined;
  options: [value: Value, text: string][];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>(props: ChoiceProps<Value>) {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value as Value)}
    >
      {props.options.map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SelectField<Value extends string>(props: ChoiceProps<Value> & { hint?: string }) {
  return (
    <Field label={props.label} hint={props.hint}>
      <Select {...props} />
    </Field>
  );
}

export function Checkbox(props: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}) {
  return (
    <label class="checkbox">
      <input
        type="checkbox"
        checked={props.checked}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.children}
    </label>
  );
}

export const asOptions = (names: string[]) => names.map((name): [string, string] => [name, name]);

/** Radio buttons drawn as one row of buttons. */
export function Segments<Value extends string>(props: ChoiceProps<Value>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={props.label}>
      {props.options.map(([value, text]) => (
        <label key={value}>
          <input
            type="radio"
            name={name}
            checked={value === props.value}
            onChange={() => props.onChange(value)}
          />
          {text}
        </label>
      ))}
    </div>
  );
}
