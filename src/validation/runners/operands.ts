// The arguments that tell a runner where its tests are. A selection replaces them, since one more would only add tests.
import { normalize } from "node:path";
import { escapeRegExp } from "../../core/text.ts";
import type { Call, Selection } from "./runner.ts";

export interface Operand {
  readonly value: string;
  /** In `Call.args`. */
  readonly index: number;
}

/** The arguments that are no option, nor the value of one that `valueOptions` matches. */
export function operandsOf({ args }: Call, valueOptions: RegExp): Operand[] {
  return args.map((value, index) => ({ value, index }))
    .filter(({ value, index }) => !value.startsWith("-") && !valueOptions.test(args[index - 1] ?? ""));
}

/** For a runner whose plugins add options: what follows an unknown one is its value, unless it is in the project. */
export function pathOperands(call: Call, valueOptions: RegExp): Operand[] {
  return operandsOf(call, valueOptions).filter(({ value, index }) =>
    !/^-[^=]+$/.test(call.args[index - 1] ?? "") || call.paths.some((path) => covers(fileIn(value), path))
  );
}

/** Every value of the options that `names`, a regular expression's source, matches. */
export function valuesOf({ args }: Call, names: string): string[] {
  const option = new RegExp(`^(?:${names})(?:=([^]*))?$`);
  return args.flatMap((arg, index) => option.test(arg) ? option.exec(arg)?.[1] ?? args[index + 1] ?? [] : []);
}

/** Whether `place`, a file, folder or glob, is or holds `path`. */
export function covers(place: string, path: string): boolean {
  const plain = normalize(place).replace(/\/$/, "");
  if (plain === "." || `${path}/`.startsWith(`${plain}/`)) return true;
  const source = plain.replace(/\*\*\/|\*+|\?|\{[^{}]*\}|[^*?]/g, (part) => {
    if (part.startsWith("{") && part.length > 1) return `(${part.slice(1, -1).split(",").map(escapeRegExp).join("|")})`;
    return { "**/": "(.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]" }[part] ?? escapeRegExp(part);
  });
  return new RegExp(`^${source}(/|$)`).test(path);
}

/** For a runner that takes files and folders. `isFound` says whether it would pick a file out of a folder. */
export function narrowPaths(
  files: readonly string[],
  operands: readonly Operand[],
  isFound: (file: string) => boolean,
  usualPlaces: readonly string[] = ["."],
): Selection | undefined {
  const places = operands.length > 0 ? operands.map(({ value }) => value) : usualPlaces;
  const last = files.flatMap((file) => {
    const named = places.filter((place) => normalize(fileIn(place)) === file);
    if (named.length > 0) return named;
    const isCovered = (place: string): boolean =>
      covers(place, file) && (/\*.*\.[\w{},]+$/.test(place) || isFound(file));
    return places.some(isCovered) ? [asOperand(file)] : [];
  });
  return last.length > 0 ? { drop: operands.map(({ index }) => index), last } : undefined;
}

/** For a JavaScript runner that finds the test files itself, and keeps those whose path holds one of its operands. */
export function narrowFilters(files: readonly string[], filters: readonly Operand[]): Selection | undefined {
  const isKept = (file: string): boolean =>
    filters.length === 0 || filters.some(({ value }) => file.includes(normalize(value)) || covers(value, file));
  const last = files.filter((file) => /\.[cm]?[jt]sx?$/.test(file) && isKept(file)).map(asOperand);
  return last.length > 0 ? { drop: filters.map(({ index }) => index), last } : undefined;
}

function asOperand(file: string): string {
  return /^[-@]/.test(file) ? `./${file}` : file;
}

/** Without the test or line that may follow a file. */
function fileIn(operand: string): string {
  return operand.replace(/::.*|(:\d+)+$|\[[\d:,]+\]$/, "");
}
