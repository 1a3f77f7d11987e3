// What Kotlin and Scala share: functions and values, too, may belong to a package.
import type { Usage } from "../references.ts";
import type { SourceFile } from "../source-file.ts";
import type { Linkage } from "../types.ts";
import { namesUsed } from "./syntax.ts";

const CALLED = /(?<![\p{L}\w])[\p{L}_][\p{L}\w]*(?=[(<[]| \{)/gu;

export function packageLinkage(file: SourceFile, usage: Usage): Linkage {
  const reachable = file.definitions.filter(({ kind, parent, exported }) =>
    exported && kind !== "module" && (!parent || parent.kind === "module")
  );
  const prefix = file.namespace && `${file.namespace}.`;
  return {
    defines: [...new Set(reachable.map(({ qualifiedName }) => prefix + qualifiedName))],
    uses: namesUsed(file, usage, CALLED),
  };
}
