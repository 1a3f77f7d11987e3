// Which build output may outlive a test run. What is kept must never decide a verdict that a fresh clone would not give.
import { basename, dirname, join } from "node:path";
import { lstatOrUndefined } from "./inventory.ts";

/** Their tools use nothing that a source no longer accounts for. */
const SELF_CHECKING = /^(__pycache__|\.(gradle|vite|tox|nox|mypy_cache|ruff_cache))$/;

/** A folder's name says nothing of who fills it, so the build tool is known by a file in it or beside it. */
const BUILD_TOOLS: readonly { folder: RegExp; marks: readonly string[]; keepsOrphans?: true }[] = [
  { folder: /^target$/, marks: [".rustc_info.json"] },
  { folder: /^build$/, marks: ["../build.gradle", "../build.gradle.kts"] },
  { folder: /^\.build$/, marks: ["../Package.swift"] },
  { folder: /^_build$/, marks: ["../mix.exs", "../dune-project"] },
  { folder: /^obj$/, marks: ["project.assets.json"] },
  { folder: /^_?build$/, marks: ["CMakeCache.txt", "meson-info"], keepsOrphans: true },
];

/** `filesDiffer` says that a source has been created or deleted since the folder was filled. */
export function isTrustedCache(folder: string, filesDiffer: boolean): boolean {
  const name = basename(folder);
  const isMarked = (mark: string): boolean =>
    lstatOrUndefined(mark.startsWith("../") ? join(dirname(folder), mark.slice(3)) : join(folder, mark)) !== undefined;
  return SELF_CHECKING.test(name) ||
    BUILD_TOOLS.some((tool) =>
      tool.folder.test(name) && !(tool.keepsOrphans && filesDiffer) && tool.marks.some(isMarked)
    );
}
