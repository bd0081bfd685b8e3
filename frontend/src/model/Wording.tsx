import type { Item } from "../api";

/** The questions behind the items' names, if the file had them. */
export function Wording({ items }: { items: Item[] }) {
  const labelled = items.filter(({ label }) => label);
  if (!labelled.length) return null;
  return (
    <details class="item-wording">
      <summary>Wording of the items</summary>
      <dl>
        {labelled.map(({ name, label }) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{label}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}
