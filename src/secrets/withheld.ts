import { isSecretPath } from "../core/path-kinds.ts";

/** Tells the repository's files of which no model sees a line. */
export function withheldPaths(_repo: string): Promise<(path: string) => boolean> {
  return Promise.resolve(isSecretPath);
}
