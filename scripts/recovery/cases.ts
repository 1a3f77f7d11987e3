// The cases of the recovery benchmark. A model wrote their tasks and feedback, and labelled them.
import { basename } from "node:path";
import { textsToFind } from "../../src/context/recovery/feedback/parse.ts";
import { contentTerms } from "../../src/context/recovery/words.ts";
import type { Feedback } from "../../src/context/recovery/types.ts";
import { UsageError } from "../../src/core/errors.ts";
import type { SourceFile } from "../../src/knowledge/source-file.ts";
import type { Definition } from "../../src/languages/types.ts";

export interface Case {
  readonly id: string;
  readonly repo: string;
  readonly base_commit: string;
  /** Not looked at while recovery was tuned. */
  readonly held_out: boolean;
  readonly task: string;
  /** Withheld from the first context. */
  readonly file: string;
  /** The needed code: any one of these, whole. */
  readonly definitions: readonly string[];
  /** Other files that bear on the need. */
  readonly related: readonly string[];
  readonly feedback: Feedback;
  /** The words of the feedback that state the need. */
  readonly need: string;
  /** The same need in other words. */
  readonly again: string;
}

export async function readCases(): Promise<Case[]> {
  const folder = new URL("./cases/", import.meta.url);
  const names = (await Array.fromAsync(Deno.readDir(folder))).map(({ name }) => name).sort();
  const texts = await Promise.all(names.map((name) => Deno.readTextFile(new URL(name, folder))));
  return texts.flatMap((text) => text.trim().split("\n").map((line) => JSON.parse(line)));
}

/** The case that is likeliest to be mistaken for this one: it needs other code, in the most similar words. */
export function closestTo(labelled: Case, peers: readonly Case[]): Case {
  const terms = contentTerms(labelled.need);
  const likeness = ({ need, file }: Case): number =>
    contentTerms(need).filter((term) => terms.includes(term)).length + Number(file === labelled.file);
  const ownName = (name: string): string | undefined => name.split(".").at(-1);
  const needsTheSame = ({ file, definitions }: Case): boolean =>
    file === labelled.file && definitions.some((name) => labelled.definitions.map(ownName).includes(ownName(name)));
  return peers.filter((other) => !needsTheSame(other)).sort((a, b) => likeness(b) - likeness(a))[0];
}

export function neededIn({ id, definitions }: Case, source: SourceFile | undefined): Definition[] {
  return definitions.flatMap((name) => {
    const found = source?.definitions.filter(({ qualifiedName }) => `.${qualifiedName}`.endsWith(`.${name}`)) ?? [];
    if (found.length > 0) return found;
    throw new UsageError(`The file of case ${id} does not define ${name}.`, { hint: "Correct the case." });
  });
}

/** Whether the feedback names the file, a needed definition, or anything else there that is no ordinary word. */
export function namesIt(labelled: Case, source: SourceFile): boolean {
  const { feedback } = labelled;
  const words: string[] = textsToFind(feedback).join(" ").match(/\w+/g) ?? [];
  const names = [
    basename(labelled.file).split(".")[0],
    ...neededIn(labelled, source).map(({ name }) => name),
    ...source.definitions.map(({ name }) => name).filter((name) => !/^[A-Z]?[a-z]+$/.test(name)),
  ];
  return feedback.missing_files !== undefined || /\w\.(py|js|rs|java)\b/.test(feedback.reason ?? "") ||
    names.some((name) => words.includes(name));
}
