import { useState } from "preact/hooks";
import type { Column } from "../api";
import { count, number } from "../format";
import { likelyItems } from "./choices";
import { ColumnRow, type RowOptions } from "./ColumnRow";

// Enough for most surveys, and few enough that one with 1,000 columns opens at once.
const PAGE_SIZE = 100;

/** `originals` are the columns as they are read when the user says nothing. */
export function ColumnList({ originals, ...props }: RowOptions & { originals: Column[] }) {
  const { columns, choices, change } = props;
  const [filter, setFilter] = useState("");
  const [limit, setLimit] = useState(PAGE_SIZE);
  const matches = columns.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));

  /** Of the columns that match the filter, tick these and no others. */
  function tickOnly(names: string[]) {
    const items = new Set(choices.items);
    matches.forEach(({ name }) => items.delete(name));
    change({ items: new Set([...items, ...names]) });
  }
  const usable = matches.filter(({ kind }) => kind === "categorical" || kind === "continuous");

  return (
    <section class="card columns" aria-labelledby="columns">
      <header>
        <h2 id="columns">Choose the items</h2>
        <div class="tick-buttons" role="group" aria-label="Tick columns">
          <span class="muted">Tick</span>
          <button class="text-button" onClick={() => tickOnly(likelyItems(matches))}>
            likely items
          </button>
          <button class="text-button" onClick={() => tickOnly(usable.map(({ name }) => name))}>
            all
          </button>
          <button class="text-button" onClick={() => tickOnly([])}>
            none
          </button>
        </div>
        <input
          type="search"
          placeholder="Find a column"
          aria-label="Find a column"
          value={filter}
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
      </header>
      <ul>
        {matches.slice(0, limit).map((column) => (
          <ColumnRow
            key={column.name}
            column={column}
            original={originals[columns.indexOf(column)] ?? column}
            {...props}
          />
        ))}
      </ul>
      {!matches.length && <footer>No column’s name contains “{filter}”.</footer>}
      {matches.length > limit && (
        <footer>
          Showing {number(limit)} of {count(matches.length, "column")}
          <button class="button" onClick={() => setLimit(limit + 3 * PAGE_SIZE)}>
            Show more
          </button>
        </footer>
      )}
    </section>
  );
}
