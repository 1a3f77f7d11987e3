// What git can tell of the user's work. It uses plumbing, which reads no file that has kept its size and time.
import { git } from "./run.ts";

export interface DatedCommit {
  readonly hash: string;
  /** When it was written, in seconds. */
  readonly time: number;
  readonly email: string;
  readonly name: string;
}

export const SEARCHED_COMMITS: number = 100;
const OWN = { commits: 3, seconds: 14 * 24 * 3_600 } as const;
/** A partial clone must not go to the network for what it lacks. */
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" } as const;
const AGAINST_HEAD: readonly string[] = ["diff-index", "--no-renames", "--ignore-submodules", "--diff-filter=d"];

export async function listTrackedPaths(repo: string, signal?: AbortSignal): Promise<string[]> {
  return (await git(repo, ["ls-files", "-z"], { signal })).split("\0");
}

/** Staged or not. A file that was only touched is among them. Throws before the first commit. */
export async function listTouched(repo: string, signal?: AbortSignal): Promise<string[]> {
  const args = ["-c", "core.checkStat=minimal", ...AGAINST_HEAD, "--name-only", "-z", "HEAD", "--"];
  return (await git(repo, args, { signal, env: OFFLINE })).split("\0").filter(Boolean);
}

/** For those of these files that differ from HEAD, the first and last line of each change, as the file is now. */
export async function readChangedLines(
  repo: string,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, [number, number][]>> {
  if (paths.length === 0) return new Map();
  const args = ["--literal-pathspecs", ...AGAINST_HEAD, "-U0", "--ignore-space-at-eol", "HEAD", "--", ...paths];
  const [patch, { parsePatch }] = await Promise.all([
    git(repo, args, { signal, env: OFFLINE }),
    import("diff/lib/patch/parse.js"),
  ]);
  return new Map(
    patch.split(/\n(?=diff --git )/).flatMap((file) => {
      const spans = Array.from(
        file.matchAll(/\n@@ \S+ \+(\d+)(?:,(\d+))?/g),
        ([, start, length = "1"]): [number, number] => [Number(start), Number(start) + Math.max(0, Number(length) - 1)],
      );
      // Git takes UTF-16 for binary, and then tells no lines.
      if (spans.length === 0 && !file.includes("\nBinary files ")) return [];
      const [{ newFileName }] = parsePatch(file.slice(0, file.indexOf("\n")));
      // A notebook's lines are those of its cells, and git counts those of its JSON.
      return [[newFileName!.slice("b/".length), /\.ipynb$/i.test(newFileName!) ? [] : spans]];
    }),
  );
}

/** The hashes of the user's latest commits on this branch. Throws where git does not know who the user is. */
export async function listOwnCommits(repo: string, signal?: AbortSignal): Promise<string[]> {
  const format = ["--no-merges", "--format=%H%x00%at%x00%ae%x00%an"];
  const [settings, log] = await Promise.all([
    git(repo, ["config", "--get-regexp", String.raw`^user\.(name|email)$`], { signal }),
    git(repo, ["rev-list", `--max-count=${SEARCHED_COMMITS}`, ...format, "HEAD", "--"], { signal }),
  ]);
  const user = new Map(Array.from(settings.matchAll(/^user\.(\w+) (.+)$/gm), ([, key, value]) => [key, value]));
  const commits = log.split("\n").filter((line) => line.includes("\0")).map((line): DatedCommit => {
    const [hash, time, email, name] = line.split("\0");
    return { hash, time: Number(time), email, name };
  });
  // A forge that squashes a branch keeps the name, and may put in another address.
  const isOwn = ({ email, name }: DatedCommit): boolean =>
    email.toLowerCase() === user.get("email")?.toLowerCase() || name === user.get("name");
  return latestOwn(commits, isOwn).map(({ hash }) => hash);
}

/** Age counts from the newest commit and not from now, so that the same repository gives the same answer. */
export function latestOwn<T extends DatedCommit>(newestFirst: readonly T[], isOwn: (commit: T) => boolean): T[] {
  const newest = Math.max(...newestFirst.map(({ time }) => time));
  return newestFirst.filter((commit) => isOwn(commit) && newest - commit.time <= OWN.seconds).slice(0, OWN.commits);
}
