import { dirname, normalize } from "node:path";
import { areLabels, narrowLabels, TEST_PATTERN } from "./labels.ts";
import { type Operand, operandsOf, valuesOf } from "./operands.ts";
import type { Call, Runner, Selection } from "./runner.ts";
import { createUnittestReader } from "./unittest-output.ts";

const VALUE_OPTIONS =
  /^(-[kptv]|--(settings|pythonpath|verbosity|pattern|top-level-directory|(exclude-)?tag|testrunner|durations|configuration|start-a\w+|selenium|bisect|pair))$/;

export const django: Runner = {
  command:
    /^(((\S*\/)?(python[\d.]*|coverage\s+run)(\s+-\S+|\s+coverage\s+run)*\s+)?(\S*\/)?(manage\.py\s+test|runtests\.py)|((\S*\/)?django-admin(\.py)?|django)\s+test)(?=\s|$)/,
  // Many projects have a runtests.py, each with arguments of its own.
  accepts: (call) =>
    !call.program.endsWith("runtests.py") ||
    /^(?=[^]*django)(?=[^]*--verbosity)(?=[^]*nargs=["']\*)/.test(call.source(scriptOf(call) ?? "") ?? ""),
  reportArguments: () => ["--verbosity=2"],
  unwanted: /^--failfast$/,
  selectTests: (names, call) =>
    areLabels(names) ? { drop: labelsOf(call).map(({ index }) => index), add: names } : undefined,
  selectFiles(files: readonly string[], call: Call): Selection | undefined {
    const top = valuesOf(call, "-t|--top-level-directory|--pythonpath").at(-1) ?? dirname(scriptOf(call) ?? ".");
    const pattern = valuesOf(call, "-p|--pattern").at(-1) ?? TEST_PATTERN;
    return narrowLabels(files, labelsOf(call), { top, pattern, searchesPackages: true });
  },
  createReader: createUnittestReader,
};

function scriptOf({ program }: Call): string | undefined {
  const script = /\S*(manage|runtests)\.py/.exec(program)?.[0];
  return script && normalize(script);
}

function labelsOf(call: Call): Operand[] {
  // --parallel and --shuffle may or may not have a value.
  return operandsOf(call, VALUE_OPTIONS).filter(({ value }) => !/^(\d+|auto)$/.test(value));
}
