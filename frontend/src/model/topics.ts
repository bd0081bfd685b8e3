import type { Topic } from "../api";

export const TOPICS: Record<Topic, string> = {
  estimates: "Estimates",
  tests: "Tests",
  fit: "Fit and residuals",
  classification: "Classification",
  search: "Search",
};

export const isTopic = (name: string): name is Topic => Object.hasOwn(TOPICS, name);
