import type { Column, Spec, Treatment } from "../api";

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
  codes: ReadonlyMap<string, "missing" | "valid">;
  otherMissing: string;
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
  const missing = spec.missing ?? [];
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
    codes: new Map<string, "missing" | "valid">([
      ...each(
        missing.filter((code) => doubtful.has(code)),
        "missing" as const,
      ),
      ...each(spec.valid, "valid" as const),
    ]),
    otherMissing: missing.filter((code) => !doubtful.has(code)).join(", "),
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
  const codes = (meaning: string) =>
    [...choices.codes.keys()].filter((code) => choices.codes.get(code) === meaning);
  const otherMissing = choices.otherMissing.split(",").map((code) => code.trim());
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
    missing: [...codes("missing"), ...otherMissing.filter(Boolean)],
    valid: codes("valid"),
    starts: choices.starts ? Number(choices.starts) : null,
    seed: choices.seed ? Number(choices.seed) : undefined,
  };
}
