import { isNotebook, MAX_NOTEBOOK_BYTES } from "../../languages/notebook.ts";

export const MAX_FILE_BYTES: number = 4 * 1024 * 1024;
/** A file that is mostly lines longer than this is minified. */
export const MAX_LINE_LENGTH: number = 5_000;
export const MAX_COMMITS: number = 5_000;
/** A commit that changes more files says nothing about which of them belong together. */
export const MAX_FILES_PER_COMMIT: number = 30;

export function isTooLarge(path: string, bytes: number): boolean {
  return bytes > MAX_FILE_BYTES && (!isNotebook(path) || bytes > MAX_NOTEBOOK_BYTES);
}

export const SkipReason = {
  secret: "secret",
  ignored: "excluded by .craignore",
  environment: "in a Python virtual environment",
  link: "symbolic link",
  repository: "submodule or nested repository",
  special: "not a regular file",
  unreadable: "unreadable",
  tooLarge: `larger than ${MAX_FILE_BYTES / 1024 / 1024} MB`,
  binary: "binary",
  minified: "minified",
  slowParse: "too slow to parse",
} as const;
export type SkipReason = typeof SkipReason[keyof typeof SkipReason];
