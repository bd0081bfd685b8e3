import type { Column } from "../api";
import { asOptions, Field, SelectField } from "../parts/fields";
import { type Choices, type ChoicesProps, hasContinuousItems } from "./choices";

const names = (columns: Column[]) => asOptions(columns.map(({ name }) => name));

export function AdvancedOptions({ columns, choices, change }: ChoicesProps) {
  const counts = columns.filter(({ not_a_count }) => not_a_count === null);
  const readAsMissing = columns.flatMap((column) => column.missing_codes)[0]?.label;
  return (
    <div class="stack">
      <SelectField<Choices["treat"]>
        label="Treat items as"
        hint="You can also set this beside each item."
        value={choices.treat}
        options={[
          ["", "Automatic"],
          ["categorical", "Categorical (latent classes)"],
          ["ordinal", "Ordinal (fewer parameters)"],
          ["continuous", "Continuous (latent profiles)"],
        ]}
        onChange={(treat) => change({ treat, treatByItem: new Map() })}
      />
      {hasContinuousItems(columns, choices) && (
        <>
          <SelectField<Choices["variances"]>
            label="Variances"
            value={choices.variances}
            options={[
              ["equal", "Equal across classes"],
              ["varying", "Varying between classes"],
            ]}
            onChange={(variances) => change({ variances })}
          />
          <SelectField<Choices["covariances"]>
            label="Covariances"
            value={choices.covariances}
            options={[
              ["zero", "Zero"],
              ["equal", "Equal across classes"],
              ["varying", "Varying between classes"],
            ]}
            onChange={(covariances) => change({ covariances })}
          />
        </>
      )}
      <SelectField
        label="Frequency column"
        hint="Says how many people each row stands for."
        value={choices.frequency ?? ""}
        options={[["", "None"], ...names(counts)]}
        onChange={(frequency) => change({ frequency })}
      />
      <SelectField
        label="Sampling weight"
        value={choices.weight}
        options={[["", "None"], ...names(columns.filter(({ numeric }) => numeric))]}
        onChange={(weight) => change({ weight })}
      />
      <SelectField
        label="Cluster"
        hint="Such as the school. It corrects the standard errors."
        value={choices.cluster}
        options={[["", "None"], ...names(columns)]}
        onChange={(cluster) => change({ cluster })}
      />
      <Field label="Codes for a missing answer" hint="Separate them with commas.">
        <input
          type="text"
          placeholder="For example 9, 99"
          value={choices.missing}
          onInput={(event) => change({ missing: event.currentTarget.value })}
        />
      </Field>
      {readAsMissing && (
        <Field label="Codes that are real answers" hint="Keeps codes that were read as missing.">
          <input
            type="text"
            placeholder={`For example ${readAsMissing}`}
            value={choices.valid}
            onInput={(event) => change({ valid: event.currentTarget.value })}
          />
        </Field>
      )}
      <div class="pair">
        <Field label="Random starts">
          <input
            type="number"
            min={1}
            placeholder="Adaptive"
            value={choices.starts}
            onInput={(event) => change({ starts: event.currentTarget.value })}
          />
        </Field>
        <Field label="Seed">
          <input
            type="number"
            min={0}
            value={choices.seed}
            onInput={(event) => change({ seed: event.currentTarget.value })}
          />
        </Field>
      </div>
    </div>
  );
}
