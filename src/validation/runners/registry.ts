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
  (await import("./nextest.ts")).nextest,
  (await import("./mocha.ts")).mocha,
  (await import("./bun.ts")).bun,
  (await import("./maven.ts")).maven,
  (await import("./gradle.ts")).gradle,
  (await import("./rspec.ts")).rspec,
  (await import("./phpunit.ts")).phpunit,
  (await import("./dotnet.ts")).dotnet,
  (await import("./ctest.ts")).ctest,
  (await import("./doctest.ts")).doctest,
];
