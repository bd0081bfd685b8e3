import { useState } from "preact/hooks";
import { matching } from "../data/columns";
import { useFirst } from "../parts/useFirst";
import { likelyItems } from "./choices";
import { ColumnRow, type RowOptions } from "./ColumnRow";

// Enough for most surveys, and few enough that one with 1,000 columns opens at once.
const PAGE_SIZE = 100;

export function ColumnList(props: RowOptions) {
  const { columns, choices, change } = props;
  const [filter, setFilter] = useState("");
  const matches = matching(columns, filter);
  const [shown, more] = useFirst(matches, PAGE_SIZE, "column");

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
        {shown.map((column) => (
          <ColumnRow key={column.name} column={column} {...props} />
        ))}
      </ul>
      {!matches.length && (
        <footer class="more">No column’s name or wording contains “{filter}”.</footer>
      )}
      {more}
    </section>
  );
}
