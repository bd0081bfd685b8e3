import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Select } from "./fields";
import { Icon } from "./Icon";

interface Props<Part> {
  label: string;
  parts: Part[];
  size: number;
  titleOf: (part: Part) => string;
  children: (shown: Part[]) => ComponentChildren;
}

/** A few of many like parts at a time, with a way to any of the others. */
export function Paged<Part>({ label, parts, size, titleOf, children }: Props<Part>) {
  const [wanted, setPage] = useState(0);
  const pages = Array.from({ length: Math.ceil(parts.length / size) }, (_, i) =>
    parts.slice(i * size, (i + 1) * size),
  );
  const page = Math.min(wanted, pages.length - 1);
  const ends = (shown: Part[]) => shown.filter((_, i) => i === 0 || i === shown.length - 1);
  const step = (name: "previous" | "next", by: number) => (
    <button
      class="icon-button"
      aria-label={`${label}: ${name}`}
      aria-disabled={!pages[page + by]}
      onClick={() => pages[page + by] && setPage(page + by)}
    >
      <Icon name={name} />
    </button>
  );
  return (
    <>
      {pages.length > 1 && (
        <div class="pager">
          {step("previous", -1)}
          <Select
            label={`${label}: shown`}
            value={String(page)}
            options={pages.map((shown, i) => [String(i), ends(shown).map(titleOf).join(" … ")])}
            onChange={(value) => setPage(Number(value))}
          />
          {step("next", 1)}
          <small>
            {page + 1} of {pages.length}
          </small>
        </div>
      )}
      {children(pages[page] ?? [])}
    </>
  );
}
