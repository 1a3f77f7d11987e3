import { headCommit, objectAt } from "./repository.ts";
import { git, tryGit } from "./run.ts";

export type CommitResult =
  | { readonly kind: "committed"; readonly commit: string }
  /** In the words of git or its hook. The files stay patched, and the index is as it was. */
  | { readonly kind: "refused"; readonly reason: string };

/** True if both HEAD and the index hold `content` at `path`; undefined content means that both lack the path. */
export async function isCommitted(repo: string, path: string, content: Uint8Array | undefined): Promise<boolean> {
  const expected = content &&
    (await git(repo, ["hash-object", "--stdin", `--path=${path}`], { input: content })).trim();
  return await objectAt(repo, `HEAD:${path}`) === expected && await objectAt(repo, `:0:${path}`) === expected;
}

/** Commits the working state of `paths` alone, with the user's hooks. `added` are those that git does not know yet. */
export async function commitPaths(
  repo: string,
  message: string,
  paths: readonly string[],
  added: readonly string[],
): Promise<CommitResult> {
  const literal = (list: readonly string[]): string[] => ["--", ...list.map((path) => `:(literal)${path}`)];
  let result = added.length > 0 ? await tryGit(repo, ["add", "--intent-to-add", ...literal(added)]) : undefined;
  if (!result?.code) {
    result = await tryGit(repo, ["commit", "--quiet", "--only", "--file=-", ...literal(paths)], { input: message });
  }
  const commit = result.code === 0 ? await headCommit(repo) : undefined;
  if (commit) return { kind: "committed", commit };
  if (added.length > 0) await tryGit(repo, ["update-index", "--force-remove", "--", ...added]);
  const words = [new TextDecoder().decode(result.stdout).trim(), result.stderr].filter(Boolean).join("\n");
  return { kind: "refused", reason: words || `git or a hook exited with code ${result.code}.` };
}
