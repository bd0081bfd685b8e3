import type { Column, FitSpec, Spec, Treatment } from "../api";
import { fitsOrder, type Marks, type Reading } from "./reading";

export const MAX_CLASSES = 30;

export type Meaning = "missing" | "valid";

/** What the user has chosen so far, in the shape that the form edits. */
export interface Choices extends Reading {
  items: ReadonlySet<string>;
  fewestClasses: string;
  mostClasses: string;
  treat: Treatment | "";
  treatByItem: ReadonlyMap<string, Treatment>;
  variances: NonNullable<Spec["variances"]>;
  covariances: NonNullable<Spec["covariances"]>;
  /** A column's name, "" for none, or undefined while the question is open. */
  frequency: string | undefined;
  weight: string;
  cluster: string;
  doubtfulCodes: ReadonlyMap<string, Meaning>;
  /** Further codes, as typed. */
  missing: string;
  valid: string;
  merge: NonNullable<Spec["merge"]>;
  dependent: NonNullable<Spec["dependent"]>;
  only: NonNullable<Spec["only"]>;
  /** Whether an item pools several columns, and so has a name that none of them has. */
  pooled: boolean;
  /** By column: any further part that it plays. */
  roles: ReadonlyMap<string, string>;
  effort: number;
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
      ...each<Treatment>(spec.ordinal, "ordinal"),
      ...each<Treatment>(spec.continuous, "continuous"),
    ]),
    variances: spec.variances ?? "equal",
    covariances: spec.covariances ?? "zero",
    frequency: spec.frequency ?? undefined,
    weight: spec.weight ?? "",
    cluster: spec.cluster ?? "",
    marks: new Map([
      ...each<Marks>(spec.decimal, "decimal"),
      ...each<Marks>(spec.thousands, "thousands"),
    ]),
    orders: spec.order ?? [],
    doubtfulCodes: new Map([
      ...each<Meaning>(answered("missing"), "missing"),
      ...each<Meaning>(answered("valid"), "valid"),
    ]),
    missing: typed("missing"),
    valid: typed("valid"),
    merge: spec.merge ?? [],
    dependent: spec.dependent ?? [],
    only: spec.only ?? {},
    pooled: false,
    roles: new Map(),
    effort: spec.effort ?? 1,
    starts: String(spec.starts ?? ""),
    seed: String(spec.seed ?? 1),
  };
}

export const likelyItems = (columns: Column[]) =>
  columns.filter((column) => column.likely_item).map((column) => column.name);

/** What a column is, if it describes the rows and so cannot be an item. */
export function roleOf({ name }: Column, { frequency, weight, cluster, roles }: Choices) {
  if (name === frequency) return "Frequency column";
  if (name === weight) return "Sampling weight";
  if (name === cluster) return "Cluster";
  return roles.get(name);
}

export const isItem = (column: Column, choices: Choices) =>
  choices.items.has(column.name) && !roleOf(column, choices);

export const chosenItems = (columns: Column[], choices: Choices) =>
  columns.filter((column) => isItem(column, choices));

export function treatment(column: Column, choices: Choices): Treatment {
  const usual = column.kind === "continuous" ? "continuous" : "categorical";
  return choices.treatByItem.get(column.name) ?? (choices.treat || usual);
}

export const hasContinuousItems = (columns: Column[], choices: Choices) =>
  chosenItems(columns, choices).some((column) => treatment(column, choices) === "continuous");

/** What refits have added, as far as it applies to the items that are ticked now. */
export function refinements(columns: Column[], choices: Choices) {
  const names = new Set(chosenItems(columns, choices).map((column) => column.name));
  const applies = (name: string) => choices.pooled || names.has(name);
  return {
    merge: choices.merge
      .map((each) => ({ ...each, items: each.items?.filter(applies) }))
      .filter(({ items }) => items?.length !== 0),
    dependent: choices.dependent.filter((pair) => pair.every(applies)),
    only: choices.only,
    effort: choices.effort,
  };
}

export function toSpec(columns: Column[], choices: Choices): FitSpec {
  const chosen = chosenItems(columns, choices);
  const items = chosen.map((column) => column.name);
  const readAs = (marks: Marks) =>
    [...choices.marks.keys()].filter((name) => choices.marks.get(name) === marks);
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
    classes: Array.from({ length: Math.min(most, MAX_CLASSES) - fewest + 1 }, (_, i) => fewest + i),
    treat: choices.treat || null,
    categorical: treatedAs("categorical"),
    ordinal: treatedAs("ordinal"),
    continuous: treatedAs("continuous"),
    ...(hasContinuousItems(columns, choices) && { variances, covariances }),
    frequency: choices.frequency ?? null,
    weight: choices.weight || null,
    cluster: choices.cluster || null,
    decimal: readAs("decimal"),
    thousands: readAs("thousands"),
    order: choices.orders.filter((order) => chosen.some((item) => fitsOrder(item, order))),
    ...refinements(columns, choices),
    missing: codes("missing"),
    valid: codes("valid"),
    starts: choices.starts ? Number(choices.starts) : null,
    seed: choices.seed ? Number(choices.seed) : undefined,
  };
}
