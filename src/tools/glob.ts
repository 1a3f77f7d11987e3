// @ts-types="@types/picomatch"
import picomatch from "picomatch";
import { plural } from "../core/text.ts";
import { Refusal } from "../edits/refusal.ts";
import { entriesOf, listWithin } from "./listing.ts";
import { relativeName } from "./locate.ts";
import type { Answer, Site, Tool } from "./tool.ts";

/** Each one multiplies the time that a near miss takes. */
const MAX_WILDCARDS = 6;
const NARROW = "Narrow the pattern.";

export const glob: Tool<Site, { pattern: string }> = {
  name: "Glob",
  description: "List the files that match, such as src/**/*.py.",
  aliases: ["find_files", "list_files", "find", "file_search"],
  parameters: { pattern: { type: "string", aliases: ["glob", "path", "query"] } },
  run({ pattern }, site): Promise<Answer> {
    const wanted = relativeName(pattern, site).replace(/^\.\/|\/$/g, "") || ".";
    const entries = entriesOf(wanted === "*" ? "." : wanted, site.paths);
    const found = entries.length > 0 ? entries : matching(wanted, site.paths);
    const none = `No file matches. The top folder holds:\n${listWithin(entriesOf(".", site.paths), site.room / 4, "")}`;
    const text = found.length > 0 ? listWithin(found, site.room, NARROW) : none;
    return Promise.resolve({ text, summary: plural(found.length, "match", "matches") });
  },
};

/** A pattern that matches nothing from the top is tried in every folder, and then in any letter case. */
function matching(pattern: string, paths: readonly string[]): string[] {
  if ((pattern.match(/\*+/g)?.length ?? 0) > MAX_WILDCARDS || pattern.length > 300) {
    throw new Refusal(`Use a shorter pattern, with at most ${MAX_WILDCARDS} wildcards.`);
  }
  const literal = pattern.replace(/[()]/g, "\\$&");
  for (const [spelling, nocase] of [[literal, false], [`**/${literal}`, false], [`**/${literal}`, true]] as const) {
    const matches = picomatch(spelling, { dot: true, noextglob: true, nonegate: true, nocase });
    const found = paths.filter((path) => matches(path));
    if (found.length > 0) return found;
  }
  return [];
}
