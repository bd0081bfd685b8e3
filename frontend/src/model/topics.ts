import { isPanel, type Spec, type Topic } from "../api";

const STEPS = ["groups", "predictors", "outcomes", "simulate", "export"] as const;
/** What can be done with a model once its evidence has been read. */
export type Step = (typeof STEPS)[number];
export type ModelView = Topic | Step;

export const isStep = (name?: string): name is Step => STEPS.some((step) => step === name);

type Tabs = [topic: Topic | undefined, title: string][];

const ONE_WAVE: Tabs = [
  [undefined, "Profiles"],
  ["estimates", "Estimates"],
  ["tests", "Tests"],
  ["fit", "Fit and residuals"],
  ["classification", "Classification"],
  ["search", "Search"],
];

/** Those that can be shown for two models side by side. */
export const PAIR_TABS: [Topic, string][] = [
  ["transitions", "Transitions"],
  ["change", "Shares and paths"],
  ["measurement", "Measurement"],
];

const PANEL: Tabs = [
  ...PAIR_TABS,
  ["tests", "Tests"],
  ["fit", "Fit"],
  ["classification", "Classification"],
  ["search", "Search"],
];

/** The first is the one that a model opens with. */
export const tabsOf = (spec: Spec) => (isPanel(spec) ? PANEL : ONE_WAVE);

const among =
  (tabs: Tabs) =>
  (name: string): name is Topic =>
    tabs.some(([topic]) => topic === name);

export const isTopic = among([...ONE_WAVE, ...PANEL]);
export const isPairTopic = among(PAIR_TABS);
