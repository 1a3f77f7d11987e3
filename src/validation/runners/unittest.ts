import { basename, dirname } from "node:path";
import { areLabels, moduleOf, narrowLabels, TEST_PATTERN } from "./labels.ts";
import { covers, operandsOf, valuesOf } from "./operands.ts";
import type { Call, Runner, Selection } from "./runner.ts";
import { createUnittestReader } from "./unittest-output.ts";

const VALUE_OPTIONS = /^(-[kpst]|--(start-directory|pattern|top-level-directory|durations))$/;
const DISCOVERY_OPTION = /^(-[pst]|--(start-directory|pattern|top-level-directory))/;

export const unittest: Runner = {
  command: /^unittest(?=\s|$)/,
  reportArguments: () => ["-v"],
  unwanted: /^(-f|--failfast)$/,
  selectTests(names: readonly string[], call: Call): Selection | undefined {
    if (!areLabels(names)) return undefined;
    const { top, drop } = discoveryOf(call);
    if (top === ".") return { drop, add: names };
    return /\s-k/.test(call.text) ? undefined : { add: names.flatMap((name) => ["-k", `*${name}`]) };
  },
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    const { start, top, pattern, drop } = discoveryOf(call);
    const labels = call.args[0] === "discover" ? [] : operandsOf(call, VALUE_OPTIONS);
    if (labels.length > 0) return narrowLabels(files, labels, { top, pattern, searchesPackages: false });
    const isReached = (folder: string): boolean =>
      covers(folder, start) || call.paths.includes(`${folder}/__init__.py`) && isReached(dirname(folder));
    const found = files.filter((file) =>
      covers(start, file) && covers(pattern, basename(file)) && isReached(dirname(file))
    );
    if (found.length === 0) return undefined;
    const modules = found.map((file) => moduleOf(file, top));
    if (top === ".") return { drop, add: modules };
    // -k needs Python 3.7.
    if (found.length === 1 && pattern === TEST_PATTERN) return { add: ["-p", basename(found[0])] };
    return /\s-k/.test(call.text) ? undefined : { add: modules.flatMap((module) => ["-k", `${module}.*`]) };
  },
  noTestsExitCode: 5,
  createReader: createUnittestReader,
};

/** Where tests are looked for and imported from, and the arguments that say so or name tests. */
function discoveryOf(call: Call): { start: string; top: string; pattern: string; drop: number[] } {
  const operands = operandsOf(call, VALUE_OPTIONS);
  const given = call.args[0] === "discover" ? operands.slice(1).map(({ value }) => value) : [];
  const tidy = (folder: string): string => folder.replace(/^\.\/(?=.)|\/$/g, "");
  const start = tidy(valuesOf(call, "-s|--start-directory").at(-1) ?? given[0] ?? ".");
  const options = call.args.flatMap((arg, index) =>
    VALUE_OPTIONS.test(arg) && DISCOVERY_OPTION.test(arg)
      ? [index, index + 1]
      : DISCOVERY_OPTION.test(arg)
      ? [index]
      : []
  );
  return {
    start,
    pattern: valuesOf(call, "-p|--pattern").at(-1) ?? given[1] ?? TEST_PATTERN,
    top: tidy(valuesOf(call, "-t|--top-level-directory").at(-1) ?? given[2] ?? start),
    drop: [...operands.map(({ index }) => index), ...options],
  };
}
