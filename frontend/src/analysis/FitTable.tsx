import { useLocation } from "preact-iso";
import { type Analysis, isActive, type Table } from "../api";
import { classCount } from "../format";
import { Icon } from "../parts/Icon";
import { modelUrl } from "../urls";

interface Props {
  analysis: Analysis;
  table: Table;
  selected?: number;
}

export function FitTable({ analysis, table, selected }: Props) {
  const rows = new Map(table.rows.map((row) => [row.n_classes, row]));
  const classes = isActive(analysis) ? (analysis.spec.classes ?? []) : [...rows.keys()];

  return (
    <div class="fit">
      <div class="table-scroll">
        <table class="fit-table" aria-label="Fit of each model">
          <thead>
            <tr>
              {table.columns.map(({ key, title, explanation }) => (
                <th key={key} scope="col" aria-label={title}>
                  <button aria-describedby={`about-${key}`}>{title}</button>
                  <span id={`about-${key}`} role="tooltip">
                    <strong>{title}.</strong> {explanation}
                  </span>
                </th>
              ))}
            </tr>
          </thead>
          {classes.map((k) => {
            const row = rows.get(k);
            return row ? (
              <ModelRows key={k} row={row} url={modelUrl(analysis.id, k)} open={k === selected} />
            ) : (
              <tbody key={k} class="pending">
                <tr>
                  <th scope="row">{k}</th>
                  <td colSpan={table.columns.length - 1}>
                    <span role="img" aria-label="Not fitted yet" />
                  </td>
                </tr>
              </tbody>
            );
          })}
        </table>
      </div>
      <p class="table-key">
        <span>
          <mark>Highlighted</mark> is each criterion’s choice.
        </span>
        <span>Point at a heading for its meaning. Select a row to see its classes.</span>
      </p>
    </div>
  );
}

function ModelRows({ row, url, open }: { row: Table["rows"][number]; url: string; open: boolean }) {
  const { route } = useLocation();
  const [first, ...cells] = row.cells;

  // The link serves the keyboard and new tabs. The rest of the row is a larger target for it,
  // except while the user is selecting figures to copy.
  function onClick({ target }: MouseEvent) {
    const onLink = target instanceof Element && target.closest("a");
    if (!onLink && getSelection()?.isCollapsed) route(url);
  }

  return (
    <tbody class={`${open ? "open" : ""} ${row.flags.length ? "flagged" : ""}`} onClick={onClick}>
      <tr>
        <th scope="row">
          <a href={url} aria-label={classCount(row.n_classes)} aria-current={open}>
            {first?.text} <Icon name="next" />
          </a>
        </th>
        {cells.map(({ text, best }, i) => (
          <td key={i}>{best ? <mark>{text}</mark> : text}</td>
        ))}
      </tr>
      {row.flags.map((flag) => (
        <tr key={flag.message} class="flag">
          <td />
          <td colSpan={cells.length}>
            <Icon name="warning" /> {flag.message}
          </td>
        </tr>
      ))}
    </tbody>
  );
}
