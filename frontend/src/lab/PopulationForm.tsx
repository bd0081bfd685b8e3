import { Checkbox, Field, SelectField } from "../parts/fields";
import type { Indicator } from "./api";
import {
  categoriesOf,
  classesIn,
  evenShares,
  type FormProps,
  LABELS,
  MAX_CLASSES,
  replaced,
  sampleItems,
  withClasses,
  without,
  withWaves,
} from "./design";
import { Add, NumberGrid, NumberInput, Remove } from "./numbers";

const MAX_WAVES = 1000;
const MAX_ITEMS = 1000;
const MAX_CATEGORIES = 50;

const className = (k: number) => `Class ${k + 1}`;

export function PopulationForm({ design, onChange }: FormProps) {
  const { class_shares: shares, waves } = design;
  const nClasses = classesIn(design);
  const setShares = (class_shares: number[][]) => onChange({ ...design, class_shares });
  return (
    <section class="card padded stack" aria-labelledby="population">
      <div>
        <h2 id="population">The population</h2>
        <p class="muted">The truth from which the samples are drawn.</p>
      </div>
      <div class="fields">
        <Field label="True number of classes">
          <NumberInput
            value={nClasses}
            limits={[1, MAX_CLASSES]}
            onChange={(n) => n !== nClasses && onChange(withClasses(design, n))}
          />
        </Field>
        <Field label="Waves" hint="Two or more follow people over time.">
          <NumberInput
            value={waves}
            limits={[1, MAX_WAVES]}
            onChange={(n) => onChange(withWaves(design, n, design.transitions.length < 2))}
          />
        </Field>
      </div>

      <div class="stack tight">
        <h3>{waves > 1 ? `${LABELS.class_shares} at the first wave` : LABELS.class_shares}</h3>
        <NumberGrid
          label={LABELS.class_shares}
          rows={shares}
          rowName={(i) => (shares.length > 1 ? `Shares ${i + 1}` : "Shares")}
          columnName={className}
          shares
          onChange={setShares}
          onRemove={(i) => setShares(without(shares, i))}
        />
        <Add onClick={() => setShares([...shares, evenShares(nClasses)])}>
          Compare with other shares
        </Add>
      </div>
      {waves > 1 && <Transitions {...{ design, onChange }} />}
      <Answers {...{ design, onChange }} />
    </section>
  );
}

function Transitions({ design, onChange }: FormProps) {
  const { transitions, waves } = design;
  const stationary = transitions.length < 2;
  return (
    <div class="stack tight">
      <h3>{LABELS.transitions}</h3>
      <small>The chance of moving from each class to each class by the next wave.</small>
      {waves > 2 && (
        <Checkbox
          checked={stationary}
          onChange={(same) => onChange(withWaves(design, waves, same))}
        >
          The same between all waves
        </Checkbox>
      )}
      {transitions.map((rows, i) => {
        const label = stationary ? LABELS.transitions : `Wave ${i + 1} to wave ${i + 2}`;
        return (
          <div key={i}>
            {!stationary && <strong>{label}</strong>}
            <NumberGrid
              {...{ label, rows }}
              rowName={(k) => `From class ${k + 1}`}
              columnName={(k) => `To class ${k + 1}`}
              shares
              onChange={(rows) =>
                onChange({ ...design, transitions: replaced(transitions, i, rows) })
              }
            />
          </div>
        );
      })}
    </div>
  );
}

function Answers({ design, onChange }: FormProps) {
  const patterns = Object.entries(design.responses);
  const nClasses = classesIn(design);
  const set = (patterns: [string, Indicator[]][]) =>
    onChange({ ...design, responses: Object.fromEntries(patterns) });
  function copyLast() {
    let n = patterns.length + 1;
    while (Object.hasOwn(design.responses, `Pattern ${n}`)) n++;
    set([...patterns, [`Pattern ${n}`, patterns.at(-1)?.[1] ?? []]]);
  }
  return (
    <div class="stack tight">
      <h3>{LABELS.responses}</h3>
      <small>
        How each class answers: its chance of choosing each category, or its mean and variance.
      </small>
      {patterns.map(([name, blocks], p) => {
        const setBlocks = (blocks: Indicator[]) => set(replaced(patterns, p, [name, blocks]));
        return (
          <div key={name} class="pattern stack tight" role="group" aria-label={name}>
            {patterns.length > 1 && (
              <header>
                <strong>{name}</strong>
                <Remove what={name} onClick={() => set(without(patterns, p))} />
              </header>
            )}
            {blocks.map((items, i) => (
              <Items
                key={i}
                {...{ items, nClasses }}
                label={`Items ${i + 1}`}
                onChange={(items) => setBlocks(replaced(blocks, i, items))}
                onRemove={blocks.length > 1 ? () => setBlocks(without(blocks, i)) : undefined}
              />
            ))}
            <Add onClick={() => setBlocks([...blocks, sampleItems(nClasses, 2, 1)])}>
              Add items that are answered differently
            </Add>
          </div>
        );
      })}
      <Add onClick={copyLast}>Compare with another pattern of answers</Add>
    </div>
  );
}

interface ItemsProps {
  label: string;
  items: Indicator;
  nClasses: number;
  onChange: (items: Indicator) => void;
  onRemove?: () => void;
}

function Items({ label, items, nClasses, onChange, onRemove }: ItemsProps) {
  const { copies = 1, probabilities, means, variances } = items;
  const reshape = (nCategories: number) => onChange(sampleItems(nClasses, nCategories, copies));
  return (
    <div class="items stack tight">
      <div class="fields">
        <Field label="Number of such items">
          <NumberInput
            value={copies}
            limits={[1, MAX_ITEMS]}
            onChange={(copies) => onChange({ ...items, copies })}
          />
        </Field>
        <SelectField
          label="Kind of answer"
          value={probabilities ? "scale" : "number"}
          options={[
            ["scale", "A category"],
            ["number", "A number"],
          ]}
          onChange={(kind) => reshape(kind === "scale" ? 3 : 0)}
        />
        {probabilities && (
          <Field label="Categories">
            <NumberInput
              value={categoriesOf(items)}
              limits={[2, MAX_CATEGORIES]}
              onChange={(n) => n !== categoriesOf(items) && reshape(n)}
            />
          </Field>
        )}
        {onRemove && <Remove what={label} onClick={onRemove} />}
      </div>
      <NumberGrid
        label={label}
        rows={probabilities ?? means?.map((mean, k) => [mean, variances?.[k] ?? 1]) ?? []}
        rowName={className}
        columnName={(j) => (probabilities ? `Category ${j + 1}` : j ? "Variance" : "Mean")}
        shares={Boolean(probabilities)}
        onChange={(rows) => {
          const column = (j: number) => rows.map((row) => row[j] ?? NaN);
          onChange(
            probabilities
              ? { copies, probabilities: rows }
              : { copies, means: column(0), variances: column(1) },
          );
        }}
      />
    </div>
  );
}
