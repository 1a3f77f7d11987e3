import { extractFacts } from "../../src/languages/extract.ts";
import { linkFiles } from "../../src/languages/link.ts";
import { languageOf } from "../../src/languages/registry.ts";
import { tempDir } from "../support/repo.ts";

/** `prepare` adds what is on disk but not indexed. */
export async function link(sources, prepare = () => {}) {
  using folder = tempDir(sources);
  prepare(folder);
  const files = new Map();
  for (const path of Object.keys(sources).sort()) {
    files.set(path, (await extractFacts(languageOf(path), sources[path])).linkage);
  }
  return Object.fromEntries(await linkFiles(folder.root, files));
}
