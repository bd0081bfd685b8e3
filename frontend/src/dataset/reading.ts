import type { Column } from "../api";

export type Marks = "decimal" | "thousands";

/** How the user has said that the file is to be read. */
export interface Reading {
  /** By column: what its commas or points are. */
  marks: ReadonlyMap<string, Marks>;
  /** Scales, lowest answer first. */
  orders: string[][];
}

export const answersOf = ({ categories, doubtful_codes }: Column) =>
  categories.filter(({ label }) => !doubtful_codes.includes(label));

const placeOf = (label: string, order: string[]) =>
  order.findIndex((other) => other.toLowerCase() === label.toLowerCase());

export const fitsOrder = (column: Column, order: string[]) =>
  answersOf(column).length > 0 &&
  answersOf(column).every(({ label, count }) => !count || placeOf(label, order) >= 0);

/** The column as the analysis will read it. */
export function asRead(original: Column, { marks, orders }: Reading): Column {
  const { name, likely_item, likely_frequency } = original;
  const answer = marks.get(name);
  const variant = answer && original[`as_${answer}`];
  const column = variant ? { ...variant, likely_item, likely_frequency } : original;
  const order = orders.findLast((order) => fitsOrder(column, order));
  if (!order) return column;
  const categories = column.categories.toSorted(
    (a, b) => placeOf(a.label, order) - placeOf(b.label, order),
  );
  return { ...column, categories, ordered: true, order_assumed: false };
}
