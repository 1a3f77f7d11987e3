// A layout as Landlock's rules. They can only allow, so a folder that holds something closed is opened entry by entry.
import { join } from "node:path";
import { entriesIn, isUnder, isWithin, ruleAt } from "../paths.ts";
import type { Layout, Rule } from "../types.ts";
import { type Cell, type Program, words } from "./program.ts";
import { AT_FDCWD, O_PATH } from "./system-calls.ts";

/** The version of Landlock's interface that brought each. */
export const SINCE = { moves: 2, truncation: 3, scopes: 6, sockets: 9 } as const;

const [EXECUTE, WRITE_FILE, READ_FILE, LIST] = [1 << 0, 1 << 1, 1 << 2, 1 << 3];
const [MAKE_DEVICES, MAKE_OR_REMOVE] = [1 << 6 | 1 << 11, 0b1_0111_1011_0000];
const [MOVE, TRUNCATE, CONNECT] = [1 << 13, 1 << 14, 1 << 16];
const OF_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | CONNECT;
const [SCOPE_ABSTRACT_SOCKETS, SCOPE_SIGNALS] = [1, 2];

export interface Allowance {
  readonly path: string;
  readonly isFolder: boolean;
  readonly rights: number;
}

/** Exits with the version, or with 0. */
export function askVersion(program: Program): void {
  program.exit(program.call("landlock_create_ruleset", [0, 0, 1], { otherwise: () => program.exit(0) }));
}

/** Enforces the whole layout. */
export function restrictFiles(program: Program, version: number, layout: Layout): void {
  const { rules, isStrict } = layout;
  const read = EXECUTE | READ_FILE | LIST;
  const write = WRITE_FILE | MAKE_OR_REMOVE | (version >= SINCE.moves ? MOVE : 0) |
    (version >= SINCE.truncation ? TRUNCATE : 0);
  const connect = isStrict && version >= SINCE.sockets ? CONNECT : 0;
  restrict(program, read | write | MAKE_DEVICES | connect, scopesOf(version, layout), [
    // Otherwise no folder above a hidden one could be listed.
    ...isStrict ? [] : [{ path: "/", isFolder: true, rights: LIST }],
    ...cover(rules, read, ({ access }) => access !== "hidden"),
    ...cover(rules, write, ({ access }) => access === "write"),
    ...socketsGranted(rules, connect),
  ]);
}

/** Adds to namespaces what they lack: a socket in a read-only folder still takes connections. */
export function restrictContact(program: Program, version: number, layout: Layout, mayMount: boolean): void {
  if (version < SINCE.scopes) return;
  // A ruleset that handles any right to files forbids every mount.
  if (version < SINCE.sockets || mayMount) return restrict(program, 0, scopesOf(version, layout), []);
  restrict(program, CONNECT | MOVE, scopesOf(version, layout), [
    { path: "/", isFolder: true, rights: MOVE },
    ...socketsGranted(layout.rules, CONNECT),
  ]);
}

function scopesOf(version: number, { isStrict }: Layout): number {
  return isStrict && version >= SINCE.scopes ? SCOPE_ABSTRACT_SOCKETS | SCOPE_SIGNALS : 0;
}

function socketsGranted(rules: readonly Rule[], rights: number): Allowance[] {
  return rules.filter(({ isGranted, access }) => isGranted && access === "write").map((rule) => ({ ...rule, rights }));
}

/** The fewest paths that take in all for which `isOpen` holds, and nothing else. */
function cover(rules: readonly Rule[], rights: number, isOpen: (rule: Rule) => boolean): Allowance[] {
  const closed = rules.filter((rule) => !isOpen(rule));
  const open = (path: string, isFolder: boolean): Allowance[] => {
    if (!closed.some((rule) => isUnder(path, rule.path))) return [{ path, isFolder, rights }];
    return entriesIn(path).filter(({ isSymlink }) => !isSymlink).flatMap(({ name, isDirectory }) =>
      closed.some((rule) => rule.path === join(path, name)) ? [] : open(join(path, name), isDirectory)
    );
  };
  const isCovered = ({ path }: Rule): boolean => {
    const above = ruleAt(rules.filter((rule) => !isWithin(path, rule.path)), path);
    return above !== undefined && isOpen(above);
  };
  return rules.filter((rule) => isOpen(rule) && !isCovered(rule)).flatMap(({ path, isFolder }) => open(path, isFolder));
}

function restrict(program: Program, handled: number, scopes: number, allowances: readonly Allowance[]): void {
  const ruleset = program.must("make Landlock's rules", "landlock_create_ruleset", words(handled, 0, scopes), 24);
  for (const { path, isFolder, rights } of allowances) {
    const allowed = isFolder ? rights : rights & OF_FILES;
    if (allowed === 0) continue;
    const [BENEATH, rule] = [1, program.place(words(allowed, 0))];
    // What has gone since, or cannot be opened, stays closed.
    program.call("openat", [AT_FDCWD, path, O_PATH | program.processor.noFollow], {
      into: { at: rule + 8 },
      then(descriptor: Cell): void {
        program.call("landlock_add_rule", [ruleset, BENEATH, rule]);
        program.call("close", [descriptor]);
      },
    });
  }
  program.must("apply Landlock's rules", "landlock_restrict_self", ruleset);
}
