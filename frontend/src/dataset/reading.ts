import type { Column } from "../api";

export const answersOf = ({ categories, doubtful_codes }: Column) =>
  categories.filter(({ label }) => !doubtful_codes.includes(label));

const placeOf = (label: string, order: string[]) =>
  order.findIndex((other) => other.toLowerCase() === label.toLowerCase());

export const fitsOrder = (column: Column, order: string[]) =>
  answersOf(column).length > 0 &&
  answersOf(column).every(({ label, count }) => !count || placeOf(label, order) >= 0);

/** The column in the order that the analysis gives it, if it gives one. */
export function inOrder(column: Column, orders: string[][]): Column {
  const order = orders.findLast((order) => fitsOrder(column, order));
  if (!order) return column;
  const categories = column.categories.toSorted(
    (a, b) => placeOf(a.label, order) - placeOf(b.label, order),
  );
  return { ...column, categories, ordered: true, order_assumed: false };
}
