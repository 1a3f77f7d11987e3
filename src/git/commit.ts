import { headCommit, objectAt } from "./repository.ts";
import { git, tryGit } from "./run.ts";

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
  { paths, added }: { readonly paths: readonly string[]; readonly added: readonly string[] },
): Promise<{ readonly commit: string } | { readonly refusal: string }> {
  const literal = (list: readonly string[]): string[] => ["--", ...list.map((path) => `:(literal)${path}`)];
  let result = added.length > 0 ? await tryGit(repo, ["add", "--intent-to-add", ...literal(added)]) : undefined;
  if (!result?.code) {
    result = await tryGit(repo, ["commit", "--quiet", "--only", "--file=-", ...literal(paths)], { input: message });
  }
  const commit = result.code === 0 ? await headCommit(repo) : undefined;
  if (commit) return { commit };
  if (added.length > 0) await git(repo, ["update-index", "--force-remove", "--", ...added]);
  const words = [new TextDecoder().decode(result.stdout).trim(), result.stderr].filter(Boolean).join("\n");
  return { refusal: words || `git or a hook exited with code ${result.code}.` };
}
