import type { Column, Sample, Table } from "../api";
import { TableExport } from "../export/TableExport";
import { count, number, percent } from "../format";
import { useFirst } from "../parts/useFirst";

const ITEMS_AT_FIRST = 12;

export function SampleFlow({ flow, basis }: { flow: Sample["flow"]; basis: string }) {
  const { n_read, excluded, n_analysed, n } = flow;
  return (
    <section class="card" aria-labelledby="flow">
      <header>
        <h2 id="flow">Sample flow</h2>
        <small>{basis}</small>
      </header>
      <div class="card-body">
        <table class="tally flow" aria-labelledby="flow">
          <tbody>
            <Tally label="Rows read" n={n_read} of={n_read} />
            {excluded.map(({ reason, n_rows }) => (
              <Tally key={reason} label={`Left out with ${reason}`} n={n_rows} of={n_read} />
            ))}
            <Tally
              label="Rows analysed"
              detail={n !== n_analysed && `They stand for ${count(n, "person", "people")}`}
              n={n_analysed}
              of={n_read}
            />
          </tbody>
        </table>
        <TableExport
          table={tallies("Sample flow", "Rows", n_read, [
            ["Read", n_read],
            ...excluded.map(({ reason, n_rows }): Count => [`Left out with ${reason}`, n_rows]),
            ["Analysed", n_analysed],
          ])}
        />
      </div>
    </section>
  );
}

export function Missingness(props: { missingness: Sample["missingness"]; columns: Column[] }) {
  const { n, by_item, by_wave, by_count } = props.missingness;
  const labels = new Map(props.columns.map(({ name, label }) => [name, label]));
  const items = Object.entries(by_item)
    .map(([name, n]) => ({ name, label: labels.get(name), n }))
    .toSorted((a, b) => b.n - a.n);
  const people = by_count.map((n, k) => ({ n, k })).filter(({ n }) => n > 0);
  const [firstItems, moreItems] = useFirst(items, ITEMS_AT_FIRST, "item");
  const [firstCounts, moreCounts] = useFirst(people, ITEMS_AT_FIRST, "count");
  const [firstWaves, moreWaves] = useFirst(by_wave, ITEMS_AT_FIRST, "wave");
  return (
    <section class="card" aria-labelledby="missing">
      <header>
        <h2 id="missing">Missing answers</h2>
        <small>
          Among {count(n, "person", "people")}. Whoever gave at least one answer is analysed.
        </small>
      </header>
      <div class="card-body stack">
        {by_wave.length > 0 && (
          <table class="tally">
            <caption>People who missed a whole wave</caption>
            <tbody>
              {firstWaves.map(([wave, some]) => (
                <Tally key={wave} label={`Wave ${wave}`} n={Number(some)} of={n} />
              ))}
            </tbody>
          </table>
        )}
        {moreWaves}
        <table class="tally">
          <caption>By person</caption>
          <tbody>
            {firstCounts.map(({ k, n: some }) => (
              <Tally
                key={k}
                label={k ? `${count(k, "answer")} missing` : "Answered everything"}
                n={some}
                of={n}
              />
            ))}
          </tbody>
        </table>
        {moreCounts}
        <table class="tally">
          <caption>By item, most missing first</caption>
          <tbody>
            {firstItems.map((item) => (
              <Tally key={item.name} label={item.name} detail={item.label} n={item.n} of={n} />
            ))}
          </tbody>
        </table>
        {moreItems}
        <TableExport
          table={tallies(
            "Missing answers by item",
            "Item",
            n,
            items.map((item) => [item.name, item.n]),
          )}
        />
      </div>
    </section>
  );
}

type Count = [label: string, n: number];

function tallies(title: string, heading: string, total: number, counts: Count[]) {
  return {
    title,
    columns: [heading, "n", "Share"].map((title) => ({ key: title, title })),
    rows: counts.map(([label, n]) => ({
      cells: [label, number(n), percent(n / total, 1)].map((text) => ({ text })),
    })),
  } as Table;
}

function Tally(props: { label: string; detail?: string | false | null; n: number; of: number }) {
  const share = props.n / props.of;
  return (
    <tr>
      <th scope="row">
        {props.label} {props.detail && <small>{props.detail}</small>}
      </th>
      <td class="meter">
        <i style={{ "--size": share }} />
      </td>
      <td>{number(props.n)}</td>
      <td class="muted">{percent(share, 1)}</td>
    </tr>
  );
}
