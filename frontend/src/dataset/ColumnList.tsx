import { useMemo, useState } from "preact/hooks";
import type { Column, Treatment } from "../api";
import { count, number, percent } from "../format";
import { Select } from "../parts/fields";
import { type ChoicesProps, isItem, likelyItems, treatment } from "./choices";
import { Distribution } from "./Distribution";

// Enough for most surveys, and few enough that one with 1,000 columns opens at once.
const PAGE_SIZE = 100;

interface Props extends ChoicesProps {
  nRows: number;
  /** Whether each item's treatment can be changed. */
  advanced: boolean;
}

export function ColumnList(props: Props) {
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
          <button onClick={() => tickOnly(likelyItems(matches))}>likely items</button>
          <button onClick={() => tickOnly(usable.map(({ name }) => name))}>all</button>
          <button onClick={() => tickOnly([])}>none</button>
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
          <ColumnRow key={column.name} column={column} {...props} />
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

function ColumnRow({ column, choices, change, nRows, advanced }: Props & { column: Column }) {
  const { name } = column;
  const ticked = isItem(column, choices);
  const isFrequency = name === choices.frequency;
  const distribution = useMemo(() => <Distribution column={column} />, [column]);
  const treat = treatment(column, choices);

  function toggle() {
    const items = new Set(choices.items);
    if (!items.delete(name)) items.add(name);
    change({ items });
  }

  const facts = [
    isFrequency ? "Frequency column" : describe(column),
    ticked && treat !== column.kind && column.kind !== "text" && `treated as ${treat}`,
    column.n_missing > 0 && `${percent(column.n_missing / nRows)} missing`,
  ];
  return (
    <li class={ticked ? "ticked" : undefined}>
      <div class="column-text">
        <label>
          <input
            type="checkbox"
            checked={ticked}
            disabled={isFrequency || column.kind === "empty"}
            onChange={toggle}
          />
          {name}
        </label>
        <small>{facts.filter(Boolean).join(" · ")}</small>
        {column.note && <small class="column-note">{column.note}</small>}
        {advanced && ticked && (
          <Select<Treatment>
            label={`Treat ${name} as`}
            value={treat}
            options={[
              ["categorical", "Categorical"],
              ["continuous", "Continuous"],
            ]}
            onChange={(to) => change({ treatByItem: new Map(choices.treatByItem).set(name, to) })}
          />
        )}
      </div>
      {distribution}
    </li>
  );
}

function describe({ kind, categories, ordered }: Column) {
  if (kind !== "categorical") return { continuous: "Numbers", text: "Text", empty: "Empty" }[kind];
  if (categories.length <= 2) return count(categories.length, "category", "categories");
  return ordered ? `${categories.length}-point scale` : `${categories.length} unordered categories`;
}
