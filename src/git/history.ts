import { git, tryGit } from "./run.ts";

export interface Commit {
  readonly hash: string;
  readonly message: string;
  /** The paths that it added or changed. */
  readonly paths: readonly string[];
  /** The files that it moved without changing them, as old and new path. */
  readonly renames: readonly (readonly [string, string])[];
}

/** The newest ancestors of `head`, itself included, without merges and without commits that have no parent here. */
export async function listAncestors(
  repo: string,
  head: string,
  limit: number,
  signal?: AbortSignal,
): Promise<string[]> {
  const args = ["rev-list", "--min-parents=1", "--max-parents=1", `--max-count=${limit}`, head, "--"];
  return (await git(repo, args, { signal })).split("\n").filter(Boolean);
}

export async function readCommits(repo: string, hashes: readonly string[], signal?: AbortSignal): Promise<Commit[]> {
  if (hashes.length === 0) return [];
  // Plumbing ignores the user's log settings; exact renames need no file content, which a partial clone would fetch.
  const args = ["diff-tree", "--stdin", "-r", "-z", "--always", "--name-status", "-M100%", "--format=%H %B"];
  const fields = (await git(repo, args, { input: `${hashes.join("\n")}\n`, signal })).split("\0");
  const commits: Commit[] = [];
  let paths: string[] = [];
  let renames: [string, string][] = [];
  for (let i = 0; i < fields.length; i++) {
    const field = fields[i].trimStart();
    const header = field.match(/^([0-9a-f]{40,64}) /);
    if (header) {
      [paths, renames] = [[], []];
      commits.push({ hash: header[1], message: field.slice(header[0].length), paths, renames });
    } else if (field.startsWith("R")) renames.push([fields[++i], fields[++i]]);
    else if (field === "D") i++;
    else if (field !== "") paths.push(fields[++i]);
  }
  return commits;
}

/** True when the clone's history is cut off, and so can grow while HEAD stays where it is. */
export async function isShallow(repo: string): Promise<boolean> {
  return (await git(repo, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
}

export interface Addition {
  readonly hash: string;
  readonly path: string;
  readonly lines: readonly string[];
}

/** The lines that each commit added to each of these files, as far as this clone has their old versions. */
export async function readAdditions(
  repo: string,
  hashes: readonly string[],
  paths: readonly string[],
): Promise<Addition[]> {
  if (hashes.length === 0 || paths.length === 0) return [];
  const args = ["--literal-pathspecs", "diff-tree", "--stdin", "-r", "-U0", "--no-renames", "--", ...paths];
  // A partial clone must not go to the network for what it lacks.
  const env = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" };
  const { stdout } = await tryGit(repo, args, { input: `${hashes.join("\n")}\n`, env });
  const { parsePatch } = await import("diff/lib/patch/parse.js");
  // Each commit's hash stands on a line of its own, before its diff.
  return new TextDecoder().decode(stdout).split(/\n(?=[0-9a-f]{40,64}\n)/).flatMap((commit) => {
    const [hash, ...files] = commit.split(/\n(?=diff --git )/);
    return files.flatMap((file) => {
      const [header, ...hunks] = file.split("\n@@ ");
      // The name is read from the first line, since the parser trims the one after `+++`.
      const [{ newFileName }] = parsePatch(header.slice(0, header.indexOf("\n")));
      const lines = hunks.join("\n").split("\n").filter((line) => line.startsWith("+")).map((line) => line.slice(1));
      return /\n\+\+\+ "?b\//.test(header) ? [{ hash, path: newFileName!.slice("b/".length), lines }] : [];
    });
  });
}
