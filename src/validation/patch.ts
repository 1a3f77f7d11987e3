// A patch as the verdict sees it: its tests apart from its code.
import { areInert } from "../edits/guard/inert.ts";
import { asksForInertEdit } from "../edits/guard/inert-requests.ts";
import { type Renaming, renamingIn } from "../edits/guard/renames/whole-patch.ts";
import { dropTests, splitTests } from "../edits/guard/test-parts.ts";
import type { EditScope } from "../edits/types.ts";
import type { Check } from "./checks.ts";
import type { Changes, Names, Verdict } from "./types.ts";

export type PatchScope = Pick<EditScope, "root" | "paths" | "testCommand" | "testDir">;

export interface Patch {
  readonly changes: Changes;
  /** Each of these two applies to the original files on its own. */
  readonly tests: Changes;
  readonly code: Changes;
  readonly added: readonly { readonly path: string; readonly title: string }[];
  /** Whether it changes tests that were there, as the user has allowed or as a rename requires. */
  readonly editsTests: boolean;
  /** Whether it has code, and that differs only in comments and spacing. */
  readonly isInert: boolean;
  readonly renaming?: Renaming;
  /** Set once some of its tests have been dropped. The rest then vouch for too little to prove it. */
  readonly hasLostTests?: boolean;
}

/** A verdict whose failures are still to be distilled from `check`. */
export type DraftVerdict = Pick<Verdict, "status" | "summary"> & Partial<Verdict> & { readonly check?: Check };

const ASKS_FOR_TESTS =
  /\b(add|write|create|extend|improve|increase|port|convert|rename|move|split|refactor|needs?|missing|lacks?|no|more)\b[^.\n]*?\b((doc)?tests?\b|specs?\b|coverage|fixtures?|assertions?|benchmarks?|test_|(?<!for )examples?)|(^|[.!:] |please )(test|cover)\b|\buntested\b/i;

export async function readPatch(changes: Changes, scope: PatchScope, editsTests: boolean): Promise<Patch> {
  const parts = await splitTests(changes, scope);
  return {
    changes,
    ...parts,
    editsTests,
    isInert: await areInert(parts.code),
    renaming: await renamingIn(changes, scope),
  };
}

/** Set where the patch cannot change what the program does, and the task asks for more than that. */
export function idleVerdict({ code, isInert, editsTests }: Patch, task: string): DraftVerdict | undefined {
  if (editsTests || asksForInertEdit(task)) return undefined;
  if (isInert) return { status: "no_change", summary: "The edit changes only comments or spacing in the code." };
  if (code.length > 0 || ASKS_FOR_TESTS.test(task.trim().split(/\n\s*\n|```/)[0])) return undefined;
  return { status: "no_change", summary: "The edit adds tests, and changes no code." };
}

/** The patch without these tests, or where they cannot be cut out alone, without any of its tests. */
export async function withoutTests(patch: Patch, titles: Names, scope: PatchScope): Promise<Patch> {
  const rest = !patch.hasLostTests && await dropTests(patch.changes, titles, scope);
  const reduced = rest ? await readPatch(rest, scope, patch.editsTests) : codeOf(patch);
  return { ...reduced, hasLostTests: true };
}

export function codeOf(patch: Patch): Patch {
  return { ...patch, changes: patch.code, tests: [], added: [], editsTests: false };
}
