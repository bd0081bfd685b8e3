import type { Column, Spec, Treatment } from "../api";

export type Meaning = "missing" | "valid";

/** What the user has chosen so far, in the shape that the form edits. */
export interface Choices {
  items: ReadonlySet<string>;
  fewestClasses: string;
  mostClasses: string;
  treat: Treatment | "";
  treatByItem: ReadonlyMap<string, Treatment>;
  variances: NonNullable<Spec["variances"]>;
  covariances: NonNullable<Spec["covariances"]>;
  /** A column's name, "" for none, or undefined while the question is open. */
  frequency: string | undefined;
  doubtfulCodes: ReadonlyMap<string, Meaning>;
  /** Further codes, as typed. */
  missing: string;
  valid: string;
  starts: string;
  seed: string;
}

export interface ChoicesProps {
  columns: Column[];
  choices: Choices;
  change: (changes: Partial<Choices>) => void;
}

/** The form as it was for an earlier analysis, or with the defaults. */
export function initialChoices(columns: Column[], spec: Spec = {}): Choices {
  const doubtful = new Set(columns.flatMap((column) => column.doubtful_codes));
  const answered = (meaning: Meaning) => spec[meaning]?.filter((code) => doubtful.has(code));
  const typed = (meaning: Meaning) =>
    (spec[meaning] ?? []).filter((code) => !doubtful.has(code)).join(", ");
  const each = <Value>(keys: string[] | undefined, value: Value) =>
    (keys ?? []).map((key) => [key, value] as const);
  return {
    items: new Set(spec.items ?? likelyItems(columns)),
    fewestClasses: String(spec.classes?.[0] ?? 1),
    mostClasses: String(spec.classes?.at(-1) ?? 5),
    treat: spec.treat ?? "",
    treatByItem: new Map([
      ...each<Treatment>(spec.categorical, "categorical"),
      ...each<Treatment>(spec.continuous, "continuous"),
    ]),
    variances: spec.variances ?? "equal",
    covariances: spec.covariances ?? "zero",
    frequency: spec.frequency ?? undefined,
    doubtfulCodes: new Map([
      ...each<Meaning>(answered("missing"), "missing"),
      ...each<Meaning>(answered("valid"), "valid"),
    ]),
    missing: typed("missing"),
    valid: typed("valid"),
    starts: String(spec.starts ?? ""),
    seed: String(spec.seed ?? 1),
  };
}

export const likelyItems = (columns: Column[]) =>
  columns.filter((column) => column.likely_item).map((column) => column.name);

export const isItem = (column: Column, choices: Choices) =>
  choices.items.has(column.name) && column.name !== choices.frequency;

export const chosenItems = (columns: Column[], choices: Choices) =>
  columns.filter((column) => isItem(column, choices));

export function treatment(column: Column, choices: Choices): Treatment {
  const usual = column.kind === "continuous" ? "continuous" : "categorical";
  return choices.treatByItem.get(column.name) ?? (choices.treat || usual);
}

export const hasContinuousItems = (columns: Column[], choices: Choices) =>
  chosenItems(columns, choices).some((column) => treatment(column, choices) === "continuous");

export function toSpec(columns: Column[], choices: Choices): Spec {
  const items = chosenItems(columns, choices).map((column) => column.name);
  const treatedAs = (treat: Treatment) =>
    items.filter((name) => choices.treatByItem.get(name) === treat);
  const codes = (meaning: Meaning) => [
    ...[...choices.doubtfulCodes].filter(([, means]) => means === meaning).map(([code]) => code),
    ...choices[meaning]
      .split(",")
      .map((code) => code.trim())
      .filter(Boolean),
  ];
  const [fewest, most] = [Number(choices.fewestClasses), Number(choices.mostClasses)];
  const { variances, covariances } = choices;
  return {
    kind: "fit",
    items,
    classes: Array.from({ length: most - fewest + 1 }, (_, i) => fewest + i),
    treat: choices.treat || null,
    categorical: treatedAs("categorical"),
    continuous: treatedAs("continuous"),
    ...(hasContinuousItems(columns, choices) && { variances, covariances }),
    frequency: choices.frequency ?? null,
    missing: codes("missing"),
    valid: codes("valid"),
    starts: choices.starts ? Number(choices.starts) : null,
    seed: choices.seed ? Number(choices.seed) : undefined,
  };
}
