// The `Rename` tool.
import { posix } from "node:path";
import { plural } from "../../core/text.ts";
import { countTokens } from "../../core/tokens.ts";
import type { Draft } from "../../edits/draft.ts";
import { applyReplacements } from "../../edits/guard/renames/replacements.ts";
import { hasTree } from "../../edits/guard/tree.ts";
import { abridge, listOf, Refusal } from "../../edits/refusal.ts";
import { linesOf, wholeText } from "../../edits/text/text-file.ts";
import { isCode, languageOf } from "../../languages/registry.ts";
import { relativeName } from "../locate.ts";
import { segmentsOf } from "../search/by-name.ts";
import { Corpus } from "../search/corpus.ts";
import { listHits, tally } from "../search/listing.ts";
import type { Answer, EditableSite, Tool } from "../tool.ts";
import { chooseSymbol, type Wanted } from "./choose.ts";
import { checkNames, checkNoClash } from "./clashes.ts";
import { type Doubt, Plan } from "./plan.ts";
import { type Declaration, hitAt, loadHolders } from "./sources.ts";

interface Arguments {
  symbol: string;
  new_name: string;
  file_path?: string;
}

const MAX_TOKENS: number = 500;
const MAX_HISTORY_TOKENS: number = 60;
/** With more files to parse, an ambiguous name is refused from its definitions alone. */
const MANY_FILES: number = 60;

export const rename: Tool<EditableSite, Arguments> = {
  name: "Rename",
  description: "Rename a symbol everywhere.",
  aliases: ["rename_symbol"],
  parameters: {
    symbol: { type: "string", aliases: ["old_name", "name", "old", "from", "old_string", "symbol_name"] },
    new_name: { type: "string", aliases: ["new", "to", "new_symbol", "new_string"] },
    file_path: { type: "string", isOptional: true, aliases: ["path", "file"] },
  },

  async run(given: Arguments, site: EditableSite): Promise<Answer> {
    const { wanted, newName } = understand(given, site);
    const { name } = wanted;
    const corpus = await Corpus.open(site);
    const { users, definers } = await corpus.naming(name);
    checkIsReadable(name, definers);
    if (users.length > MANY_FILES && definers.length > 1 && wanted.qualifiers.length === 0 && !wanted.path) {
      const { sources } = await loadHolders(site, corpus, name, definers);
      if (sources.length > 1) await chooseSymbol(site, corpus, sources, wanted);
    }
    const holders = await loadHolders(site, corpus, name, users);
    const symbol = await chooseSymbol(site, corpus, holders.sources, wanted);
    await checkNames(symbol, name, newName);
    const plan = await Plan.of(symbol, holders, name, newName);
    const rivals = await loadHolders(site, corpus, newName, (await corpus.naming(newName)).definers);
    await checkNoClash(symbol, plan.changes, rivals.sources, newName);
    const texts = new Map([...holders.others, ...holders.sources.map(({ path, file }) => [path, file.text] as const)]);
    const moved = fileFollowing(symbol.target, name, newName);
    const outcome = await site.edit(async (draft) => {
      await write(draft, plan, texts);
      if (moved) await draft.rename(symbol.target.source.path, moved);
    });
    if (outcome.kind !== "changes") {
      throw new Refusal(`Nothing was renamed. ${"feedback" in outcome ? outcome.feedback : ""}`.trim());
    }
    const lines = new Map(
      plan.changes.map(({ path, start }) => hitAt(path, texts.get(path)!, start)).map((
        hit,
      ) => [`${hit.path}:${hit.line}`, hit]),
    );
    const summary = tally([...lines.values()]);
    const paths = [...new Set(plan.changes.map(({ path }) => path))];
    const head = `Renamed ${name} to ${newName} on ${summary}: ${listOf(paths)}.` +
      (moved ? ` ${symbol.target.source.path} is now ${moved}.` : "");
    const doubts = plan.doubts.map((hit) =>
      moved && hit.path === symbol.target.source.path ? { ...hit, path: moved } : hit
    );
    return { text: withDoubts(head, doubts, name, Math.min(site.room, MAX_TOKENS)), summary };
  },
};

function checkIsReadable(name: string, definers: readonly string[]): void {
  const code = definers.filter((path) => isCode(languageOf(path)));
  if (code.length === 0 || code.some((path) => hasTree(languageOf(path)))) return;
  throw new Refusal(`Rename cannot follow the names of ${code[0]}. Search for ${name}, and change it with Edit.`);
}

function understand(
  { symbol, new_name, file_path }: Arguments,
  site: EditableSite,
): { wanted: Wanted; newName: string } {
  const plain = (text: string): string =>
    text.trim().replace(/^`|`$/g, "").replace(/^(def|class|function|func|fn) /, "");
  const parts = (text: string): string[] | undefined => {
    const [, owner = "", hidden] = /^(?:(.+)\.)?(#\w+)$/.exec(text) ?? [];
    return hidden ? [...segmentsOf(owner) ?? [], hidden] : segmentsOf(text);
  };
  const [old, fresh] = [parts(plain(symbol)), parts(plain(new_name))];
  if (!old) {
    throw new Refusal(
      `${abridge(symbol)} is not a name. Give one such as total or Cart.total. To move a file, use Bash.`,
    );
  }
  const qualifiers = old.slice(0, -1);
  if (!fresh || !fresh.slice(0, -1).every((owner) => qualifiers.includes(owner))) {
    throw new Refusal(`${abridge(new_name)} is not a valid name.`);
  }
  const [name, newName] = [old.at(-1)!, fresh.at(-1)!];
  if (name === newName) throw new Refusal(`It is named ${name} already.`);
  const [, path, line] = /^(.*?)(?::(\d+))?$/s.exec(file_path?.trim() ?? "")!;
  const place = path
    ? { path: posix.normalize(relativeName(path, site).replaceAll("\\", "/")), line: Number(line) }
    : {};
  return { wanted: { name, qualifiers, ...place }, newName };
}

/** Java's compiler and PHP's autoloader find a class by the name of its file. */
function fileFollowing(
  { source: { path, family, file }, binding }: Declaration,
  name: string,
  newName: string,
): string | undefined {
  const { dir, name: stem, ext } = posix.parse(path);
  const isFoundSo = family === "java" || (family === "php" && /^namespace\b/m.test(file.text));
  return isFoundSo && binding.level === "top" && binding.kind === "type" && stem === name
    ? posix.join(dir, newName + ext)
    : undefined;
}

async function write(draft: Draft, { changes }: Plan, texts: ReadonlyMap<string, string>): Promise<void> {
  for (const [path, own] of Map.groupBy(changes, (change) => change.path)) {
    const file = await draft.read(path);
    const text = wholeText(file);
    if (text !== texts.get(path)) throw new Refusal(`${path} changed meanwhile. Call Rename again.`);
    draft.write({ ...file, lines: linesOf(applyReplacements(text, own)) });
  }
}

/** A changelog is listed apart, or a small model would rewrite it. */
function withDoubts(head: string, doubts: readonly Doubt[], name: string, room: number): string {
  const more = (count: number): string => `${plural(count, "more line")}: Search for ${name}.`;
  const sections = [
    { title: "Left, as they may mean something else. Edit those that mean it:", isPast: false, most: Infinity },
    { title: "Left, as they tell of the past:", isPast: true, most: MAX_HISTORY_TOKENS },
  ];
  const lines = [head];
  let unshown = 0;
  for (const { title, isPast, most } of sections) {
    const left = room - countTokens([...lines, title, more(doubts.length), "and 000 more"].join("\n"));
    const listing = listHits(doubts.filter(({ kind }) => (kind === "history") === isPast), Math.min(most, left));
    if (listing.lines.length > 0) lines.push(title, ...listing.lines);
    if (!isPast) unshown = listing.rest.length;
    else if (listing.lines.length > 0 && listing.rest.length > 0) lines.push(`and ${listing.rest.length} more`);
  }
  return [...lines, ...unshown > 0 ? [more(unshown)] : []].join("\n");
}
