import { tryGit } from "./run.ts";

export interface PastVersion {
  readonly path: string;
  readonly bytes: Uint8Array;
}

export interface PastLimits {
  readonly commits: number;
  readonly bytes: number;
  readonly bytesOfFile: number;
}

// A partial clone must not go to the network for what it lacks.
const OFFLINE = { GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" } as const;
const CHANGE = /:\d+ \d+ ([\da-f]+) ([\da-f]+) \w+\0([^\0]*)\0/g;

/** What commits changed never changes, and each turn of a conversation asks again. */
let lastHistory: { readonly commits: string; readonly changes: string } | undefined;

/** Other contents that the index and the newest commits of any branch hold for the wanted paths, the newest first. */
export async function readPastVersions(
  repo: string,
  isWanted: (path: string) => boolean,
  limits: PastLimits,
  signal?: AbortSignal,
): Promise<PastVersion[]> {
  const ask = async (args: readonly string[], input?: string): Promise<string> =>
    new TextDecoder().decode((await tryGit(repo, args, { input, env: OFFLINE, signal })).stdout);
  const commits = await ask(["rev-list", "--all", `--max-count=${limits.commits}`]);
  const changes = await Promise.all([
    ask(["diff-files", "-z"]),
    ask(["diff-index", "-z", "--cached", "HEAD", "--"]),
    lastHistory?.commits === commits
      ? lastHistory.changes
      : ask(["diff-tree", "--stdin", "-r", "-z", "--root", "--no-renames", "--no-commit-id"], commits),
  ]);
  if (changes[2]) lastHistory = { commits, changes: changes[2] };
  const paths = new Map<string, string>();
  for (const [, before, after, path] of changes.join("").matchAll(CHANGE)) {
    if (isWanted(path)) { for (const blob of [after, before]) if (/[^0]/.test(blob)) paths.set(blob, path); }
  }
  if (paths.size === 0) return [];
  const sizes = await ask(["cat-file", "--batch-check"], `${[...paths.keys()].join("\n")}\n`);
  let room = limits.bytes;
  const blobs = [...sizes.matchAll(/^(\w+) blob (\d+)$/gm)]
    .filter(([, , size]) => Number(size) <= limits.bytesOfFile && (room -= Number(size)) >= 0);
  const input = blobs.map(([, blob]) => `${blob}\n`).join("");
  const { stdout } = await tryGit(repo, ["cat-file", "--batch"], { input, env: OFFLINE, signal });
  let end = -1;
  // Each content stands on the line after the header that `--batch-check` gave.
  return blobs.map(([header, blob, size]) => {
    const start = end + header.length + 2;
    return { path: paths.get(blob)!, bytes: stdout.subarray(start, end = start + Number(size)) };
  });
}
