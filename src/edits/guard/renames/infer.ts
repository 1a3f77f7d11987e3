// The renames that a patch makes in the source, however it was written.
import { posix } from "node:path";
import { isCode, languageOf } from "../../../languages/registry.ts";
import type { FileChange } from "../../../workspace/file-change.ts";
import { inlineTests } from "../inline-tests.ts";
import { type Binding, bindingAt } from "../names/bindings.ts";
import { importAt } from "../names/imports.ts";
import { mentionsOf, wordOffsets } from "../names/mentions.ts";
import { familyOf } from "../names/owners.ts";
import { isTestFile } from "../test-files.ts";
import type { ReadOriginal } from "../test-scripts.ts";
import { type ParsedFile, parseFile, textOf } from "../tree.ts";

export interface Rename {
  readonly from: string;
  readonly to: string;
  readonly level: "top" | "member" | "module";
  readonly family: string;
}

/** A definition that keeps its name in another file. */
export interface Move {
  readonly name: string;
  readonly from: string;
  readonly to: string;
}

interface Declared {
  readonly path: string;
  readonly name: string;
  readonly binding: Binding;
}

/** Words with which a test checks, runs or stands aside. A source that happens to define one renames no test's. */
const OF_TESTING =
  /^(_?assert|refute|(expect|should|must)(_|[A-Z]|$)|(EXPECT|ASSERT|REQUIRE|CHECK)(_|$)|to(Be|Equal|StrictEqual|Have|Throw|Match|Contain)|[tT]est(?![a-z])|[sS]et_?[uU]p|[tT]ear_?[dD]own|pytest)|^([xf]?(it|describe)|skip(Test|If|Unless|if)?|xfail|only|todo|raises|(before|after)(Each|All))$/;

/** What the definitions of the source were, and what they are. */
export class SourceChange {
  private constructor(
    private readonly changes: readonly FileChange[],
    private readonly gone: readonly Declared[],
    private readonly fresh: readonly Declared[],
    private readonly paths: readonly string[],
    private readonly read: ReadOriginal,
  ) {}

  /** `changes` are the whole patch, from the user's own files. */
  static async of(changes: readonly FileChange[], paths: readonly string[], read: ReadOriginal): Promise<SourceChange> {
    const [gone, fresh]: Declared[][] = [[], []];
    for (const { path, before, after } of changes) {
      const texts = [before, after].map(textOf);
      if (isTestFile(path, paths, texts)) continue;
      const [old, current] = (await Promise.all(texts.map((text) => parseFile(path, text)))).map((file) =>
        file ? declaredIn(path, file) : []
      );
      const known = new Set(old.map(idOf));
      const added = current.filter((each) => !known.has(idOf(each)));
      const kept = new Set(current.filter((each) => !added.some((to) => onlyForwards(each, to.name))).map(idOf));
      gone.push(...old.filter((each) => !kept.has(idOf(each))));
      fresh.push(...added);
    }
    return new SourceChange(changes, gone, fresh, paths, read);
  }

  /**
   * Every vanished name with every new one of its kind. Which is which does not matter to a test: any of them could as
   * well have been written under the old name.
   */
  get renames(): Rename[] {
    const fresh = Map.groupBy(this.fresh, ({ binding }) => `${binding.level} ${binding.kind}`);
    const [goneIds, freshIds] = [this.gone, this.fresh].map((all) => new Set(all.map(idOf)));
    const isSameOwner = (a = "", b = ""): boolean => a === b || (goneIds.has(`.${a}`) && freshIds.has(`.${b}`));
    const definitions = this.gone.flatMap(({ path, name: from, binding: { level, kind, owner } }) =>
      (fresh.get(`${level} ${kind}`) ?? [])
        .filter((each) => each.name !== from && !goneIds.has(idOf(each)))
        .filter(({ binding }) => isSameOwner(owner?.name, binding.owner?.name))
        .map(({ name: to }): Rename => ({
          from,
          to,
          level: level === "top" ? "top" : "member",
          family: familyOf(languageOf(path)),
        }))
    );
    const modules = this.moves.filter(({ from }) => this.changes.some(({ path, after }) => path === from && !after))
      .filter(({ to }) => this.changes.some(({ path, before }) => path === to && !before))
      .map(({ from, to }): Rename => ({
        from: moduleOf(from),
        to: moduleOf(to),
        level: "module",
        family: familyOf(languageOf(from)),
      }));
    const all = [...definitions, ...modules].filter(({ from, to }) =>
      from !== to && !OF_TESTING.test(from) && !OF_TESTING.test(to)
    );
    return [...new Map(all.map((rename) => [JSON.stringify(rename), rename])).values()];
  }

  get moves(): Move[] {
    return this.gone.filter(isTop).flatMap(({ name, path: from }) =>
      this.fresh.filter((each) => isTop(each) && each.name === name && each.path !== from)
        .map(({ path: to }) => ({ name, from, to }))
    );
  }

  /** Whether the new name, in the test with this text, may mean something that the user's files had already. */
  async mayRedirect({ from, to, level, family }: Rename, test: string): Promise<boolean> {
    const originals = [...new Set([...this.paths, ...this.changes.map(({ path }) => path)])]
      .filter((path) => isCode(languageOf(path)) && familyOf(languageOf(path)) === family);
    if (level === "module") {
      const wasThere = (path: string): boolean => this.changes.every((change) => change.path !== path || change.before);
      return originals.some((path) => moduleOf(path) === to && wasThere(path));
    }
    const rivals = await declarationsOf(to, originals, this.read);
    if (rivals.length === 0) return false;
    const readPatched = (path: string): string => {
      const change = this.changes.find((each) => each.path === path);
      return change ? textOf(change.after) : this.read(path);
    };
    const survivors = await declarationsOf(from, originals, readPatched);
    const olds = [...survivors, ...this.gone.filter(({ name }) => name === from)];
    const seesAll = /\bimport\s+\*|(::|\.)\*/.test(test) || !/^(python|javascript|rust|go|java)$/.test(family);
    // The test's module or object stays what it was, so one of them would have to have both names.
    return rivals.some((rival) =>
      isTop(rival)
        ? (level === "top" && seesAll) || survivors.some(isTop)
        : olds.some((old) => isOfType(rival, old) || isOfType(old, rival))
    );
  }

  /** Whether an import names a module that is plainly not the repository's. */
  isLibrary(specifier: string, family: string): boolean {
    if (family !== "python" && family !== "javascript") return /^(std|core|javax?|System)\b/.test(specifier);
    if (/^([.#~]|@\/)/.test(specifier)) return false;
    const all = [...this.paths, ...this.changes.map(({ path }) => path)];
    const own = new Set(all.flatMap((path) => path.replace(/\.[^/]*$/, "").split("/")));
    const parts = family === "python" ? specifier.split(".").slice(0, 1) : specifier.split("/");
    const isOurPackage = (path: string): boolean =>
      posix.basename(path) === "package.json" &&
      `${specifier}/`.startsWith(`${/"name"\s*:\s*"(.*?)"/.exec(this.read(path))?.[1]}/`);
    return !parts.some((part) => own.has(part)) && !all.some(isOurPackage);
  }
}

function isTop({ binding }: Declared): boolean {
  return binding.level === "top";
}

/** Whether a member's type is that of another member, or names it as a base. */
function isOfType({ binding }: Declared, { binding: { owner } }: Declared): boolean {
  if (!owner?.name) return false;
  return binding.owner?.name === owner.name || binding.declarer.ancestors().some((around) => {
    const body = around.field("body");
    return body !== undefined && wordOffsets(around.source.slice(around.start, body.start), owner.name).length > 0;
  });
}

/** What an import calls a file. */
export function moduleOf(path: string): string {
  const { dir, name } = posix.parse(path);
  return /^(__init__|index|mod)$/.test(name) ? posix.basename(dir) : name;
}

function idOf({ name, binding }: Declared): string {
  return `${binding.owner?.name ?? ""}.${name}`;
}

function declaredIn(path: string, file: ParsedFile): Declared[] {
  const tests = new Set(inlineTests(file));
  const names = file.root.all((node) => tests.has(node)).filter(({ type }) =>
    /identifier$|^(name|constant|simple_symbol)$/.test(type)
  );
  return names.flatMap((node) => {
    const binding = bindingAt(node, file);
    const isShared = binding && binding.level !== "local" && !importAt(node, file);
    return isShared ? [{ path, name: node.text.replace(/^:/, ""), binding }] : [];
  });
}

/** An old name that stays for its callers' sake, and does nothing but pass them on. */
function onlyForwards({ binding: { declarer } }: Declared, to: string): boolean {
  const body = declarer.field("body", "right", "value");
  if (!body?.text.includes(to)) return false;
  const statements = declarer.field("body") ? body.parts.map(({ text }) => text) : [body.text];
  const [, callee] = /^(?:return\s+)?(?:await\s+)?(?:[\w$]+(?:\.|::|->))*([\w$]+)(?:\([\w$\s,*.&=]*\))?;?$/
    .exec(statements.at(-1) ?? "") ?? [];
  return callee === to && statements.slice(0, -1).every((text) => /^[\w.]*(warn|deprecat)/i.test(text));
}

async function declarationsOf(
  name: string,
  paths: readonly string[],
  read: ReadOriginal,
): Promise<Declared[]> {
  const found: Declared[] = [];
  for (const path of paths) {
    const text = read(path);
    const file = text.includes(name) && wordOffsets(text, name).length > 0 ? await parseFile(path, text) : undefined;
    for (const { binding } of file ? mentionsOf(file, name) : []) {
      if (binding?.level === "top" || binding?.level === "member") found.push({ path, name, binding });
    }
  }
  return found;
}
