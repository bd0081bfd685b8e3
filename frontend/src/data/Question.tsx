import type { ComponentChildren } from "preact";

export function Question(props: { label: string; detail: string; children: ComponentChildren }) {
  return (
    <div role="group" aria-label={props.label}>
      <p>
        <strong>{props.label}</strong>
        <small>{props.detail}</small>
      </p>
      <div class="buttons">{props.children}</div>
    </div>
  );
}
