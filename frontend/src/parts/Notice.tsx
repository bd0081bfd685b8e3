import type { ComponentChildren } from "preact";
import { Icon } from "./Icon";

interface Props {
  tone?: "info" | "warning" | "error";
  children: ComponentChildren;
}

export function Notice({ tone = "info", children }: Props) {
  return (
    <div class={`notice ${tone}`} role={tone === "error" ? "alert" : undefined}>
      <Icon name={tone === "info" ? "info" : "warning"} />
      <div>{children}</div>
    </div>
  );
}

export function ErrorNotice({ error }: { error: Error | null }) {
  return error && <Notice tone="error">{error.message}</Notice>;
}

/** What the server noticed in the data. A long list starts folded. */
export function Notes({ notes }: { notes: string[] }) {
  if (!notes.length) return null;
  const list = notes.map((note) => <p key={note}>{note}</p>);
  return (
    <Notice>
      {notes.length <= 3 ? (
        list
      ) : (
        <details>
          <summary>{notes.length} notes on the data</summary>
          {list}
        </details>
      )}
    </Notice>
  );
}
