import { useState } from "preact/hooks";
import type { Column } from "../api";
import { Field } from "../parts/fields";

type Ends = Record<"low" | "high", string>;

const RANGE = /^(?:at least (\S+)|at most (\S+)|(\S+) to (\S+))$/i;

function endsOf(range = ""): Ends {
  const [, least, most, low, high] = RANGE.exec(range) ?? [];
  return { low: least ?? low ?? "", high: most ?? high ?? "" };
}

const inWords = ({ low, high }: Ends) =>
  low && high ? `${low} to ${high}` : low ? `at least ${low}` : high && `at most ${high}`;

/** Whether its filter is set by two ends, and not by ticking values. */
export function isRanged({ kind, categories }: Column, listed?: string[]) {
  if (!listed) return kind === "continuous";
  const [value = "", ...others] = listed;
  const isAnswer = categories.some(({ label }) => label.toLowerCase() === value.toLowerCase());
  return !others.length && !isAnswer && RANGE.test(value);
}

interface Props {
  column: Column;
  range?: string;
  onKeep: (values?: string[]) => void;
}

export function RangeFilter({ column, range, onKeep }: Props) {
  const [typed, setTyped] = useState<Ends>();
  const ends = typed ?? endsOf(range);
  const wanted = inWords(ends);

  function submit(event: Event) {
    event.preventDefault();
    onKeep(wanted ? [wanted] : undefined);
  }

  function remove() {
    setTyped(undefined);
    onKeep();
  }

  const end = (label: string, which: keyof Ends) => (
    <Field label={label}>
      <input
        type="number"
        step="any"
        placeholder="No limit"
        value={ends[which]}
        onInput={(event) => setTyped({ ...ends, [which]: event.currentTarget.value })}
      />
    </Field>
  );

  return (
    <form onSubmit={submit}>
      <fieldset class="range stack tight">
        <legend>Keep rows where “{column.name}” is</legend>
        <div class="pair">
          {end("At least", "low")}
          {end("At most", "high")}
        </div>
        <small>Rows without a number are left out too.</small>
        <div class="buttons">
          <button class="button small" disabled={wanted === (range ?? "")}>
            Apply
          </button>
          {range && (
            <button type="button" class="text-button" onClick={remove}>
              Remove the filter
            </button>
          )}
        </div>
      </fieldset>
    </form>
  );
}
