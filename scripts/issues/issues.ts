import { dirname, join } from "node:path";
import { z } from "zod";
import { UsageError } from "../../src/core/errors.ts";
import { tryGit } from "../../src/git/run.ts";
import { parseJson } from "../../src/models/json.ts";
import { cloneOf } from "../retrieval/snapshots.ts";

const Line = z.looseObject({ id: z.string() });
const Entry = z.object({
  id: z.string().regex(/^\w[\w.-]*$/),
  repo: z.string().regex(/^[\w.-]+\/[\w.-]+$/),
  clone_from: z.string().optional(),
  task: z.string().min(1),
  fix_commit: z.string().regex(/^[0-9a-f]{7,64}$/),
  test_files: z.array(z.string()).min(1),
});

export interface Issue extends z.infer<typeof Entry> {
  readonly clone: string;
  /** The fix's first parent, where the work starts. */
  readonly base: string;
  /** When the fix was committed, in seconds. */
  readonly time: number;
}

/** What a line of `file` lacks is taken from the line with its id in `texts`. */
export async function readEntries(file: string, texts?: string): Promise<z.infer<typeof Entry>[]> {
  const lines = await readLines(file);
  const isWhole = lines.every((line) => "task" in line);
  const others = isWhole ? [] : await readLines(texts ?? join(dirname(file), "dev-python.jsonl"));
  const byId = new Map(others.map((line) => [line.id, line]));
  return lines.map((line) => {
    const { data, error } = Entry.safeParse({ ...byId.get(line.id), ...line });
    if (data) return data;
    throw new UsageError(`${line.id} in ${file} is no task:\n${z.prettifyError(error)}`, {
      hint: "docs/real-issues.md describes the form.",
    });
  });
}

/** Each project's issues in commit order, so that one checkout, its index and its bytecode serve them all. */
export async function locate(entries: readonly z.infer<typeof Entry>[], clones: string): Promise<Issue[]> {
  const issues: Issue[] = [];
  for (const entry of entries) {
    const clone = await cloneOf(entry, { clones });
    const { stdout } = await tryGit(clone, ["log", "-1", "--format=%ct %P", entry.fix_commit, "--"]);
    const [time, base] = new TextDecoder().decode(stdout).trim().split(" ");
    if (!base) {
      throw new UsageError(`${clone} lacks the fix of ${entry.id}, or its parent.`, { hint: "Fetch its history." });
    }
    issues.push({ ...entry, clone, base, time: Number(time) });
  }
  return issues.toSorted((a, b) => a.repo.localeCompare(b.repo) || a.time - b.time);
}

/** Takes from each project in turn, so that a short run is not all of the largest. */
export function inTurns<T extends { readonly repo: string }>(issues: readonly T[]): T[] {
  return [...Map.groupBy(issues, ({ repo }) => repo).values()]
    .flatMap((group) => group.map((issue, turn) => ({ issue, turn })))
    .toSorted((a, b) => a.turn - b.turn)
    .map(({ issue }) => issue);
}

async function readLines(file: string): Promise<z.infer<typeof Line>[]> {
  return (await Deno.readTextFile(file)).split("\n").flatMap((text, at) => {
    if (!text.trim()) return [];
    const { data } = Line.safeParse(parseJson(text));
    if (data) return [data];
    throw new UsageError(`Line ${at + 1} of ${file} is no JSON object with an id.`, { hint: "Mend or remove it." });
  });
}
