// Tells what the sandbox refused from an ordinary failure. The kernel keeps no record that we may read, so each complaint
// in the output is held against the policy, and against what is really there.
import { accessSync, constants, existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { SandboxLimits } from "../../core/sandbox-report.ts";
import { plainLine } from "../lines.ts";
import { destinationOf, foldersBetween, infoOf, isUnder, isWithin, nearestExisting, ruleAt, textOf } from "./paths.ts";
import { type Passage, SIGNS } from "./signs.ts";
import type { Layout, Mechanism } from "./types.ts";

export type Denial =
  /** `place` is the least that a grant would have to name. Nothing grants a guarded one. */
  | { readonly kind: "read" | "write"; readonly path: string; readonly place: string; readonly isGuarded?: boolean }
  | { readonly kind: "withheld"; readonly path: string }
  | { readonly kind: "limit"; readonly limit: keyof SandboxLimits; readonly value: number }
  /** `connection` was refused at a port that is not named, and `unclear` is any complaint that may have another cause. */
  | { readonly kind: "network" | "connection" | "process" | "unclear" };

/** How a command ran. */
export interface Scene {
  readonly layout: Layout;
  readonly mechanism: Mechanism;
  readonly home: string;
  readonly command: string;
}

const ONLY_READS =
  /^(\s*(cd|cat|grep|rg|sed|head|tail|git (diff|log|show|grep)|nl|ls|find|wc|sort)\b[^;&|\n]*([;&|\n]+|$))+$/;
/** As a traceback shows it. */
const QUOTED_CODE = /^[>\s\d|]*(raise|throw|assert|with|expect|return|\S+ = )\b[^'"]*['"].*['"]/;
const COMPLAINTS = [SIGNS.readOnly, SIGNS.refused, SIGNS.missing];
const CREATING = /creat|mkdir|touch|writ|nonexistent/i;
/** A program says "not found" and "permission denied" of its own routes and users too, but not in these words. */
const OF_SYSTEM =
  /no such file|read-only file|errno|os error|\bE(ACCES|PERM|ROFS|NOENT|BUSY)\b|(cannot|can't|could not|failed to|unable to) (create|open|make|write|touch|access|cd)|\b(open|mkdir|stat|sh:( \d+:)?) \/|java\.n?io\./i;
const SOURCE_LINE = /\.(py|[cm]?[jt]sx?|go|rs|rb|java|kt|php|cs|c|cc|cpp|sh|swift|scala|dart|exs?|lua|zig):\d+(:\d+)?/g;
const PORT = /(?<=[:/]|port[ =]|, ?|(?:localhost|\.\d+) )\d{2,5}\b(?!\.)/g;

export function denialsIn(passages: readonly Passage[], scene: Scene): Denial[] {
  const found = passages.flatMap((passage) => denialOf(passage.map(plainLine), scene) ?? []);
  return [...new Map(found.map((denial) => [JSON.stringify(denial), denial])).values()];
}

/** For a command that failed without a word, as `curl -s` and `nc -z` do. */
export function silentDenial({ layout, command }: Scene): Denial[] {
  if (layout.hasNetwork || !/\b(curl|wget|nc|ncat)\b/.test(command)) return [];
  const isRemote = /\w:\/\/(?!localhost|127\.|\[::1|0\.0\.0\.0)\w/.test(command);
  return isRemote || portsIn(command).some(isListening) ? [{ kind: "network" }] : [];
}

function denialOf(passage: Passage, scene: Scene): Denial | undefined {
  const { layout, command } = scene;
  const line = passage.at(-1)!;
  // Source code that is only being shown says nothing of this run.
  if (ONLY_READS.test(command) && !/^\S*(sh|cat|grep|rg|sed|head|tail|nl|ls|find|wc|sort|fatal|error): /.test(line)) {
    return;
  }
  if (QUOTED_CODE.test(line)) return undefined;
  if (SIGNS.offline.test(line) || SIGNS.turnedAway.test(line)) return ofNetwork(passage, scene);
  if (layout.isStrict && (SIGNS.noProcess.test(line) || (SIGNS.refused.test(line) && /\bkill\b/.test(line)))) {
    const isThere = command.match(/(?<![\w.-])\d{3,}\b/g)?.some((pid) => existsSync(`/proc/${pid}`));
    return isThere ? { kind: "process" } : undefined;
  }
  if (SIGNS.vague.test(line)) return { kind: "unclear" };
  if (layout.isStrict && !scene.mechanism.hasMounts && /out of pty devices|openpty/.test(passage.join())) {
    return { kind: "write", path: "/dev/pts", place: "/dev/pts" };
  }
  const isOfSystem = OF_SYSTEM.test(line);
  const named = pathsIn(line, scene);
  if (!COMPLAINTS.some((sign) => sign.test(line))) {
    return named.map((path) => ofPath(path, line, scene)).find((denial) =>
      denial?.kind === "read" && SIGNS.key.test(denial.path)
    );
  }
  const isPlain = SIGNS.readOnly.test(line) || SIGNS.refused.test(line);
  const nearby = (): string[] =>
    [...isOfSystem ? passage.slice(0, -1).reverse() : [], ...isOfSystem || isPlain ? [command] : []]
      .flatMap((text) => /^\s*(File "|at )/.test(text) ? [] : pathsIn(text, scene));
  const mayBeRoute = (path: string): boolean =>
    path === "/" || !isOfSystem && (dirname(path) === "/" || !existsSync(dirname(path)));
  for (const path of named.length > 0 ? named : nearby()) {
    if (mayBeRoute(path)) continue;
    const denial = ofPath(path, line, scene);
    // A program in the system's folders may stand near an error that has nothing to do with it.
    if (denial && (named.length > 0 || denial.kind === "read" || !infoOf(destinationOf(path))?.isFile)) return denial;
  }
  return isPlain && (named.every(mayBeRoute) || SIGNS.readOnly.test(line)) ? { kind: "unclear" } : undefined;
}

function ofNetwork(passage: Passage, { layout, mechanism, command }: Scene): Denial | undefined {
  const line = passage.at(-1)!;
  if (layout.hasNetwork) {
    return layout.replacedCaches.length > 0 && SIGNS.offline.test(line) ? { kind: "unclear" } : undefined;
  }
  if (SIGNS.offline.test(line)) return { kind: "network" };
  if (!mechanism.hasMounts) {
    // No connection gets as far as being refused, so a test has made that up.
    if (/refused/i.test(line)) return undefined;
    return { kind: portsIn(line).length > 0 || /:\/\/|localhost|\d\.\d+\.\d/.test(line) ? "network" : "connection" };
  }
  // The command has a loopback interface of its own, where a server of its own may simply not be up.
  if (
    portsIn([...passage, command].join("\n")).some(isListening) ||
    /\bafter \d+ ms/.test(line) && !/localhost|127\./.test(line)
  ) {
    return { kind: "network" };
  }
  return /(:|port )\d{2,5}\b/.test(line) || /localhost|127\.0\.0\.1/.test(command) ? undefined : { kind: "connection" };
}

function ofPath(given: string, line: string, { layout: { rules, guarded }, mechanism }: Scene): Denial | undefined {
  const path = destinationOf(given);
  const rule = ruleAt(rules, path)!;
  const existing = nearestExisting(path);
  const isGuarded = guarded.some((folder) => isWithin(folder, path));
  const write: Denial = { kind: "write", path, place: foldersBetween(existing, path)[0] ?? path, isGuarded };
  const isRefused = SIGNS.refused.test(line);
  if (rule.isKey) return { kind: "read", path, place: existing === path ? path : rule.path };
  if (isWithin("/proc", path) || isWithin("/sys", path)) {
    return isRefused || SIGNS.readOnly.test(line) ? { kind: "unclear" } : undefined;
  }
  if (rule.access === "hidden" || (rule.isPrivate && !existsSync(join(rule.source!, path.slice(rule.path.length))))) {
    if (SIGNS.readOnly.test(line)) return write;
    if (existing === path && !CREATING.test(line)) {
      return infoOf(path)?.isSocket ? write : { kind: "read", path, place: path };
    }
    const wouldWork = isRefused || (CREATING.test(line) && existsSync(dirname(path)));
    return wouldWork && mayWrite(existing) ? write : undefined;
  }
  if (rule.access === "read") {
    const isOurs = SIGNS.readOnly.test(line) || (isRefused && (!mechanism.hasMounts || /busy/i.test(line)));
    return isOurs && mayWrite(existing) ? write : undefined;
  }
  // Landlock opens a folder that holds something closed entry by entry, so nothing new can be made in it.
  const isParted = mechanism.name === "landlock" &&
    rules.some((other) =>
      other.access !== "write" && isUnder(existing === path ? dirname(path) : existing, other.path)
    );
  return isRefused && isParted && (existing !== path || /remov|renam|unlink/i.test(line)) ? write : undefined;
}

/** The likeliest first, which is the last. A line's first word is the program that complains. */
function pathsIn(line: string, { home, layout: { root } }: Scene): string[] {
  const text = line.replace(/^\S+: (?=.*: )/, "").replace(/\w+:\/\/\S+/g, "");
  const quoted = text.match(/(?<=['"`‘])[^'"`‘’\n]+(?=['"`’])/g) ?? [];
  const beforeError = text.match(/(?<=^|\s)(~?\/[^:'"`‘’]+|[^\s:'"`‘’]+)(?=: | \()/g) ?? [];
  const bare = text.match(/(?<![\w./~}-])(~|\$HOME|\$\{HOME\})?\/[^\s:;,'"`‘’()<>|&]+/g) ?? [];
  return [...new Set([quoted, beforeError, bare].flatMap((paths) => [...paths].reverse()))]
    .map((path) => path.replace(/^(~|\$HOME|\$\{HOME\})(?=\/)/, home))
    .filter((path) => path.length < 1_000 && (/^[^\s]*\//.test(path) || infoOf(resolve(root, path))))
    .map((path) => resolve(root, path));
}

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

function portsIn(text: string): number[] {
  return (text.replace(SOURCE_LINE, "").match(PORT) ?? []).map(Number);
}

function isListening(port: number): boolean {
  const listener = new RegExp(`^ *\\d+: \\w+:${port.toString(16).padStart(4, "0")} \\w+:0000 0[A7] `, "im");
  return ["tcp", "tcp6", "udp", "udp6"].some((table) => listener.test(textOf(`/proc/net/${table}`)));
}
