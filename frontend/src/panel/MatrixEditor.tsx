import { useState } from "preact/hooks";
import type { Matrix, Preview } from "../api";
import { shortNumber } from "../format";
import { Icon } from "../parts/Icon";
import { constraintsOn, type Spot, stateName, tieName } from "./constraints";
import type { Constraints } from "./design";

const MOVES: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

interface Props {
  /** That of its block, and what sets it apart within that. */
  name: string;
  title: string;
  matrix: Matrix;
  preview: Preview;
  constraints: Constraints;
  tying?: Spot;
  onPick: (spot: Spot) => void;
}

/** One stop for the Tab key. The arrow keys move between its cells. */
export function MatrixEditor({ name, title, matrix, preview, constraints, tying, onPick }: Props) {
  const [focused, setFocused] = useState({ row: 0, column: 0 });
  const stop = matrix.cells[focused.row]?.[focused.column] ? focused : { row: 0, column: 0 };
  const { block } = matrix;
  const labelled = block === "transitions" || block === "responses";
  const rowNames = matrix.rows.map((states) =>
    states.map((k) => stateName(preview, k)).join(" → "),
  );
  const heads =
    block === "responses"
      ? matrix.columns
      : block === "chains"
        ? preview.chains
        : matrix.columns.map((_, k) => stateName(preview, k + 1));

  function move(event: KeyboardEvent & { currentTarget: HTMLTableSectionElement }) {
    const [down, right] = MOVES[event.key] ?? [];
    if (down === undefined || right === undefined) return;
    event.preventDefault();
    const buttons = event.currentTarget.rows[stop.row + down]?.querySelectorAll("button");
    buttons?.[stop.column + right]?.focus();
  }

  return (
    <div>
      {title && <h4>{title}</h4>}
      <div class="table matrix editor">
        <div class="table-scroll">
          <table aria-label={[name, title].filter(Boolean).join(": ")}>
            <thead>
              <tr>
                {labelled && <td class="label">{block === "transitions" && "From ↓ to →"}</td>}
                {heads.map((head, i) => (
                  <th key={i} scope="col">
                    {head}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody onKeyDown={move}>
              {matrix.cells.map((cells, row) => (
                <tr key={row}>
                  {labelled && (
                    <th scope="row" class="label">
                      {rowNames[row]}
                    </th>
                  )}
                  {cells.map((_, column) => {
                    const spot = { matrix, row, column };
                    const { kind, icon, text, words } = appearance(spot, constraints);
                    const locked = kind === "given" || !matrix.editable;
                    const first =
                      tying?.matrix === matrix && tying.row === row && tying.column === column;
                    return (
                      <td key={column}>
                        <button
                          class={`${kind} ${first ? "first" : ""}`}
                          tabIndex={row === stop.row && column === stop.column ? 0 : -1}
                          aria-label={`${[rowNames[row], heads[column]].filter(Boolean).join(block === "transitions" ? " to " : ", ")}: ${words}`}
                          aria-disabled={locked}
                          title={locked ? "This follows from the model" : undefined}
                          onFocus={() => setFocused({ row, column })}
                          onClick={() => locked || onPick(spot)}
                        >
                          {icon && <Icon name={icon} />} {text}
                        </button>
                      </td>
                    );
                  })}
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      </div>
    </div>
  );
}

/** The user's own constraints come first: they show at once, and also if they contradict. */
function appearance(spot: Spot, constraints: Constraints) {
  const { fixed, tie, start } = constraintsOn(spot, constraints);
  const cell = spot.matrix.cells[spot.row]?.[spot.column];
  if (fixed) {
    const text = shortNumber(fixed.value);
    return { kind: "fixed", icon: "lock", text, words: `fixed at ${text}` } as const;
  }
  if (tie >= 0)
    return {
      kind: "tied",
      icon: "link",
      text: tieName(tie),
      words: `tie ${tieName(tie)}`,
    } as const;
  if (start) {
    const text = shortNumber(start.value);
    return { kind: "start", text: `≈ ${text}`, words: `starts at ${text}` } as const;
  }
  if (cell?.status === "unidentified")
    return { kind: "given", text: "–", words: "unreachable" } as const;
  if (cell?.status === "fixed") {
    const text = shortNumber(cell.value ?? 0);
    return { kind: "given", text, words: `${text} by the model` } as const;
  }
  return { kind: "free", text: "free", words: "free" } as const;
}
