// Reads files for the gate, which must neither hang nor fail on whatever lies at a path.
import { isNotebook, readNotebook } from "../languages/notebook.ts";

/** Something like a file's name: a word with a dot or a slash in it. */
const PATH_LIKE = /(?<![^\s"'`:;,()[\]{}<>=|])[^\s"'`:;,()[\]{}<>=|]*[./][^\s"'`:;,()[\]{}<>=|]*/g;
const MAX_PATH_CHARS = 400;

/** The size of a plain file that we may look at. */
export function sizeOf(file: string, links: "follow" | "skip"): number | undefined {
  try {
    const { isFile, size } = links === "follow" ? Deno.statSync(file) : Deno.lstatSync(file);
    return isFile ? size : undefined;
  } catch {
    return undefined;
  }
}

/** The first bytes of a plain file; none if it is closed to us. */
export function readStart(file: string, length: number): Uint8Array {
  try {
    using handle = Deno.openSync(file);
    const bytes = new Uint8Array(length);
    let filled = 0;
    while (filled < length) {
      const read = handle.readSync(bytes.subarray(filled));
      if (!read) break;
      filled += read;
    }
    return bytes.subarray(0, filled);
  } catch {
    return new Uint8Array();
  }
}

/** A notebook's lines as they are shown and run, which its JSON spells otherwise. Empty for any other file. */
export function cellTextOf(path: string, saved: string): string {
  return isNotebook(path) ? readNotebook(saved).cells.flatMap(({ lines }) => lines).join("\n") : "";
}

/** The paths that a text may name. Any folders may stand before one, as in a traceback from a workspace. */
export function pathsIn(text: string): Set<string> {
  const paths = new Set<string>();
  for (
    const word of new Set(
      text.match(/\S+/g)?.filter((word) => word.length <= MAX_PATH_CHARS).join(" ").match(PATH_LIKE),
    )
  ) {
    const parts = word.replace(/-\d+-.*|\.+$/, "").split("/");
    for (let at = parts.length - 1; at >= 0 && !/^\.{0,2}$/.test(parts[at]); at--) paths.add(parts.slice(at).join("/"));
  }
  return paths;
}
