// What the project tells coding agents: the notes at its top, and those of the folders around the files at hand.
import { posix } from "node:path";
import type { Emit } from "../core/events.ts";
import { clip, paragraphs, section } from "../core/prompt-text.ts";
import type { RunContext } from "../core/run-context.ts";
import { countTokens } from "../core/tokens.ts";
import { listFiles } from "../git/repository.ts";
import { withheldPaths } from "../secrets/withheld.ts";
import { type FolderNotes, NOTE_FILES, readFolderNotes } from "./note-files.ts";
import type { TaskContext } from "./task-context.ts";

const HEADING = "Project notes:";
const TOP = "";
/** More than any model is given. */
const MAX_CHARACTERS = 60_000;
/** Fewer hold little but a heading. */
const LEAST_TOKENS = 50;

export class ProjectNotes {
  /** By folder, with a final slash. */
  private constructor(private readonly folders: ReadonlyMap<string, FolderNotes>, private readonly emit: Emit) {}

  /** Notes that cannot be read are a warning, never the end of a run. */
  static async load({ repo, emit, signal }: RunContext): Promise<ProjectNotes> {
    const [paths, isWithheld] = await Promise.all([listFiles(repo, signal), withheldPaths(repo)]);
    const checkout = { repo, isWithheld, isListed: (path: string) => paths.includes(path) };
    const holders = paths.flatMap((path) =>
      NOTE_FILES.flatMap((name) => path.endsWith(`/${name}`) ? path.slice(0, -name.length) : [])
    );
    const folders = new Map<string, FolderNotes>();
    for (const folder of new Set([TOP, ...holders])) folders.set(folder, await readFolderNotes(checkout, folder));
    return new ProjectNotes(folders, emit);
  }

  /** The most that may come to apply, for setting room aside before the files are known. */
  get all(): string {
    const texts = this.#textsOf([...this.folders.keys()]);
    return section(HEADING, paragraphs(...texts.values()).slice(0, MAX_CHARACTERS));
  }

  /** The notes for these paths, of which the first matters most. The nearest come last, and win where they differ. */
  near(paths: readonly string[], maxTokens: number): string {
    const folders = [...new Set([...this.#around(paths), TOP])];
    const whole = section(HEADING, this.#within(folders, MAX_CHARACTERS));
    if (countTokens(whole) <= maxTokens) return whole;
    return section(HEADING, this.#within(folders, maxTokens - countTokens(`${HEADING}\n`)));
  }

  /** Those of the folders around these paths that `shown` does not hold yet. */
  beyond(shown: string, paths: readonly string[], maxTokens: number): string {
    return this.#within(this.#around(paths).filter((folder) => !shown.includes(headingOf(folder))), maxTokens);
  }

  /** Nearest first, without the top. */
  #around(paths: readonly string[]): string[] {
    const below = [...this.folders.keys()].filter((folder) => folder !== TOP).sort((a, b) => b.length - a.length);
    return [
      ...new Set(paths.flatMap((path) => below.filter((folder) => `${posix.normalize(path)}/`.startsWith(folder)))),
    ];
  }

  /** Each gets an even share of the room, the first twice that, and what one leaves goes to the others. */
  #within(folders: readonly string[], maxTokens: number): string {
    for (const folder of folders) this.folders.get(folder)!.problems.splice(0).forEach((problem) => this.emit(problem));
    const held = folders.filter((folder) => this.folders.get(folder)!.files.length > 0);
    const fitting = Math.max(1, Math.floor(maxTokens / LEAST_TOKENS));
    // Where not all can be heard, the nearest and the top are.
    const heard = held.toSorted((a, b) => Number(b === held[0] || b === TOP) - Number(a === held[0] || a === TOP));
    const texts = this.#textsOf(heard.slice(0, fitting).sort());
    const claims = [...texts].map(([folder, text]) => {
      const weight = folder === held[0] ? 2 : 1;
      return { folder, weight, need: countTokens(text) / weight };
    }).sort((a, b) => a.need - b.need);
    let [room, weights] = [maxTokens, claims.reduce((sum, { weight }) => sum + weight, 0)];
    for (const [at, { folder, weight }] of claims.entries()) {
      const gap = at < claims.length - 1 ? 1 : 0;
      const text = clip(texts.get(folder)!, Math.floor(room * weight / weights) - gap);
      texts.set(folder, text);
      [room, weights] = [room - countTokens(text) - gap, weights - weight];
    }
    return paragraphs(...texts.values());
  }

  /** What several folders import or repeat is said once. */
  #textsOf(folders: readonly string[]): Map<string, string> {
    const said = new Set<string>();
    return new Map(folders.map((folder) => {
      const files = this.folders.get(folder)!.files.filter(({ text }) => !said.has(text) && said.add(text));
      const texts = files.map(({ path, text, isImported }) => isImported ? section(`From ${path}:`, text) : text);
      const text = paragraphs(...texts).slice(0, MAX_CHARACTERS);
      return [folder, folder === TOP ? text : section(headingOf(folder), text)];
    }));
  }
}

/** The files that the task is likeliest to change: those that it names, new ones too, and then the best that are shown. */
export function likelyTargets({ request, current }: Pick<TaskContext, "request" | "current">): string[] {
  const named = request.task.split(/[\s`"'(),:;]+/).filter((word) => word.includes("/"));
  const shown = current.files.filter(({ tier }) => tier === "primary").map(({ path }) => path);
  return [...named, ...shown.length > 0 ? shown : current.files.slice(0, 1).map(({ path }) => path)];
}

function headingOf(folder: string): string {
  return `For the files in ${folder}:`;
}
