import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

interface Props {
  explanation: ComponentChildren;
  href?: string;
  children: ComponentChildren;
}

/** Shows its explanation when it is pointed at or has the focus. */
export function Explained({ explanation, href, children }: Props) {
  const id = useId();
  return (
    <span class="explained">
      {href ? (
        <a href={href} aria-describedby={id}>
          {children}
        </a>
      ) : (
        <button aria-describedby={id}>{children}</button>
      )}
      <span id={id} role="tooltip">
        {explanation}
      </span>
    </span>
  );
}
