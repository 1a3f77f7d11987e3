// What a patch would make of the user's files. Git applies it to a copy of those that it names.
import { dirname, join } from "node:path";
import { atomicWrite } from "../core/files.ts";
import { tryGit } from "../git/run.ts";
import { type FileChange, sameBytes } from "./file-change.ts";
import { readSmallFile } from "./inventory.ts";

/** Gives git's words where it does not apply. */
export async function changesIn(repo: string, patch: Uint8Array): Promise<FileChange[] | { reason: string }> {
  const folder = await Deno.realPath(await Deno.makeTempDir({ prefix: "cra-patch-" }));
  // The bytes must come out as the patch has them, whatever the user's git makes of line ends.
  const env = { GIT_CEILING_DIRECTORIES: dirname(folder), GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const apply = (...flags: string[]): ReturnType<typeof tryGit> =>
    tryGit(folder, ["apply", "--whitespace=nowarn", ...flags], { input: patch, env });
  try {
    // Each direction names one side of a rename.
    const listed = await Promise.all([apply("--numstat", "-z"), apply("--numstat", "-z", "--reverse")]);
    const lines = listed.flatMap(({ stdout }) => new TextDecoder().decode(stdout).split("\0").filter(Boolean));
    const paths = [...new Set(lines.map((line) => line.replace(/^\S+\t\S+\t/, "")))].sort();
    const outside = paths.find((path) => path.split(/[\\/]/).some((part) => /^(\.{0,2}|\.git)$/i.test(part)));
    if (outside) return { reason: `${outside} is no file of the repository` };
    const before = paths.map((path) => readSmallFile(join(repo, path)));
    for (const [at, bytes] of before.entries()) if (bytes) await atomicWrite(join(folder, paths[at]), bytes);
    const { code, stderr } = await apply();
    if (code !== 0) return { reason: stderr.split("\n").at(-1)!.replace(/^error: /, "") };
    const renames = new TextDecoder().decode(patch).matchAll(/^rename from (.+)\nrename to (.+)$/gm);
    const sources = new Map(Array.from(renames, ([, from, to]) => [to, from]));
    return paths.map((path, at) => (
      { path, before: before[at], after: readSmallFile(join(folder, path)), renamedFrom: sources.get(path) }
    )).filter(({ before, after }) => !sameBytes(before, after));
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}
