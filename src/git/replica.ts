import { join, resolve } from "node:path";
import { ifExists } from "../core/files.ts";
import { headCommit } from "./repository.ts";
import { git, tryGit } from "./run.ts";

/**
 * Gives `copy` a repository of its own with the refs and index of `repo`, whose objects it only borrows. Tests can then
 * ask git for a version or the top folder, and what they commit, stash or clean stays in the copy. No hook runs.
 * `copy` must have no `.git`.
 */
export async function replicateRepository(repo: string, copy: string): Promise<void> {
  const gitDir = join(copy, ".git");
  const [layout, refs, index, commit, branch] = await Promise.all([
    git(repo, ["rev-parse", "--show-object-format", "--git-common-dir"]),
    git(repo, ["for-each-ref", "--format=%(objectname) %(refname)", "refs/heads", "refs/tags", "refs/remotes"]),
    git(repo, ["ls-files", "--stage", "-t", "-z"]),
    headCommit(repo),
    tryGit(repo, ["symbolic-ref", "--quiet", "HEAD"]),
  ]);
  const [format, commonDir] = layout.split("\n");
  const original = resolve(repo, commonDir);
  await git(copy, ["init", "--quiet", "--template=", `--object-format=${format}`], {
    env: { GIT_DEFAULT_REF_FORMAT: "files" },
  });
  const head = branch.code === 0 ? `ref: ${new TextDecoder().decode(branch.stdout)}` : `${commit}\n`;
  await Deno.writeTextFile(join(gitDir, "objects/info/alternates"), `${join(original, "objects")}\n`);
  await Deno.writeTextFile(join(gitDir, "packed-refs"), refs);
  await Deno.writeTextFile(join(gitDir, "HEAD"), head);
  await Deno.writeTextFile(join(gitDir, "config"), "[core]\n\thooksPath = /dev/null\n", { append: true });
  await ifExists(Deno.copyFile(join(original, "shallow"), join(gitDir, "shallow")));
  const entries = index.split("\0").filter(Boolean);
  const update = (args: readonly string[], lines: readonly string[]): Promise<string> =>
    git(copy, ["update-index", "-z", ...args], { input: lines.map((line) => `${line}\0`).join(""), isForeign: true });
  await update(["--index-info"], entries.map((entry) => entry.slice(2)));
  // Or the files outside a sparse checkout would seem deleted.
  const skipped = entries.filter((entry) => entry.startsWith("S")).map((entry) => entry.slice(entry.indexOf("\t") + 1));
  if (skipped.length > 0) await update(["--skip-worktree", "--stdin"], skipped);
}
