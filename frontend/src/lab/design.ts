import type { Design, Indicator } from "./api";

export const MAX_CLASSES = 30;

export const range = (from: number, to: number) =>
  Array.from({ length: to - from + 1 }, (_, i) => from + i);

export const replaced = <Each>(list: Each[], index: number, value: Each) =>
  list.map((each, i) => (i === index ? value : each));

export const without = <Each>(list: Each[], index: number) => list.filter((_, i) => i !== index);

export const evenShares = (size: number) => range(1, size).map(() => 1 / size);

const mostly = (size: number, place: number) =>
  range(0, size - 1).map((i) => (size === 1 ? 1 : i === place ? 0.8 : 0.2 / (size - 1)));

/** Something to edit, in which the classes lie along the scale. No categories make it continuous. */
export function sampleItems(nClasses: number, nCategories: number, copies = 6): Indicator {
  const classes = range(0, nClasses - 1);
  if (!nCategories) return { copies, means: classes, variances: classes.map(() => 1) };
  const place = (k: number) => Math.round((k * (nCategories - 1)) / Math.max(nClasses - 1, 1));
  return { copies, probabilities: classes.map((k) => mostly(nCategories, place(k))) };
}

export const categoriesOf = (items: Indicator) => items.probabilities?.[0]?.length ?? 0;

export const classesIn = (design: Design) => design.class_shares[0]?.length ?? 1;

export const hasScales = (design: Design) =>
  Object.values(design.responses).flat().some(categoriesOf);

export const usualRange = (nClasses: number) => range(1, Math.min(nClasses + 2, MAX_CLASSES));

const sampleTransitions = (nClasses: number) =>
  range(0, nClasses - 1).map((k) => mostly(nClasses, k));

/** The classes that stay keep their answers. Shares and transitions cannot, and start afresh. */
export function withClasses(design: Design, nClasses: number): Design {
  const merged = <Each>(own?: Each[] | null, fresh?: Each[] | null) =>
    fresh?.map((each, k) => own?.[k] ?? each);
  function resized(items: Indicator): Indicator {
    const fresh = sampleItems(nClasses, categoriesOf(items));
    return {
      copies: items.copies,
      probabilities: merged(items.probabilities, fresh.probabilities),
      means: merged(items.means, fresh.means),
      variances: merged(items.variances, fresh.variances),
    };
  }
  const sets = Object.entries(design.responses);
  return {
    ...design,
    responses: Object.fromEntries(sets.map(([name, set]) => [name, set.map(resized)])),
    class_shares: [evenShares(nClasses)],
    transitions: design.transitions.map(() => sampleTransitions(nClasses)),
    classes: usualRange(nClasses),
  };
}

export function withWaves(design: Design, waves: number, stationary: boolean): Design {
  const last = design.transitions.at(-1) ?? sampleTransitions(classesIn(design));
  const intervals = range(0, Math.min(waves - 2, stationary ? 0 : Infinity));
  return { ...design, waves, transitions: intervals.map((i) => design.transitions[i] ?? last) };
}

/** As it is sent and saved: only rating scales can be treated in several ways. */
export function finished(design: Design): Design {
  const treat: Design["treat"] = design.treat.length ? design.treat : ["categorical"];
  return { ...design, treat: hasScales(design) ? treat : [] };
}

export const FIRST_DESIGN: Design = {
  title: "",
  responses: { "Pattern 1": [sampleItems(3, 3)] },
  class_shares: [[0.5, 0.3, 0.2]],
  n: [200, 500],
  missing: [0],
  waves: 1,
  transitions: [],
  treat: [],
  merge: [],
  classes: usualRange(3),
  variances: null,
  covariances: null,
  starts: 20,
  finished: 4,
  criteria: ["aic", "aicc", "bic", "ssbic", "almr"],
  blrt: null,
  replications: 100,
  seed: 1,
};

export interface FormProps {
  design: Design;
  onChange: (design: Design) => void;
}

export const LABELS = {
  responses: "Answers",
  class_shares: "Class shares",
  transitions: "Transitions",
  n: "Sample sizes",
  missing: "Percent of answers missing",
  treat: "Treat rating scales as",
  merge: "Categories to merge",
  classes: "Numbers of classes",
  criteria: "Indices",
  replications: "Replications",
  seed: "Seed",
};

/** The server names a design's fields as a file does. */
export const inFormWords = (message: string) =>
  message.replace(/'(?:design\.)?(\w+)[^']*'/g, (whole, field: keyof typeof LABELS) =>
    Object.hasOwn(LABELS, field) ? `“${LABELS[field]}”` : whole,
  );
