import type { Runner } from "./runner.ts";

/** Every runner. Where one command starts several, their results are listed in this order. */
export const RUNNERS: readonly Runner[] = [
  (await import("./pytest.ts")).pytest,
  (await import("./unittest.ts")).unittest,
  (await import("./django.ts")).django,
  (await import("./jest.ts")).jest,
  (await import("./vitest.ts")).vitest,
  (await import("./node-test.ts")).nodeTest,
  (await import("./deno.ts")).deno,
  (await import("./go.ts")).go,
  (await import("./cargo.ts")).cargo,
];
