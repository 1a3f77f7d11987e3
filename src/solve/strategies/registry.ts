// Every strategy, under the name that --edit-format takes. Each is loaded when it is first used.
import type { Strategy } from "./strategy.ts";

export const STRATEGIES: Readonly<Record<string, () => Promise<{ createStrategy(): Strategy }>>> = {
  "search-replace": () => import("./blocks/strategy.ts"),
  function: () => import("./function/strategy.ts"),
};
