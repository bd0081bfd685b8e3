/** A copy with the value added, or removed if it was there. */
export function toggled<Value>(values: ReadonlySet<Value>, value: Value) {
  const copy = new Set(values);
  if (!copy.delete(value)) copy.add(value);
  return copy;
}
