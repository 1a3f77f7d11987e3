// Whether a comment or a document plainly means the symbol.
import { escapeRegExp } from "../../core/text.ts";
import { examplePartIn } from "../../edits/guard/names/strings.ts";
import type { Tree } from "../../edits/guard/tree.ts";
import type { Source } from "./sources.ts";
import type { CodeSymbol, Verdict } from "./symbol.ts";

export interface Passage {
  readonly path: string;
  /** Of the whole file. */
  readonly text: string;
  readonly source?: Source;
  /** What the file's code means by the name. */
  readonly meant: ReadonlySet<Verdict>;
}

/** A `word` is written as any word of a sentence is, and may be no more than that. */
export type Reading = Verdict | "word";

const DOCUMENT = /\.(md|markdown|mdx|rst|rest|adoc)$|(^|\/)(docs?\/.*\.txt|README(\.txt)?)$/i;
/** It tells of the past, under the names of the past. */
const HISTORY =
  /(^|\/)(change(s|log)|history|news|release(s|[-_]?notes)?|whats[-_]?new|upgrad\w+|\.changeset)([./-]|$)/i;

export function isHistory(path: string): boolean {
  return HISTORY.test(path);
}

export class Prose {
  /** `isSole` says that no other thing in the code has this name. */
  constructor(private readonly symbol: CodeSymbol, private readonly name: string, private readonly isSole: boolean) {}

  /** `comment` is the comment or docstring around the offset, and `isShadowed` says that its function has such a variable. */
  judgeIn(passage: Passage): (offset: number, comment?: Tree, isShadowed?: boolean) => Reading {
    const { path, text, source } = passage;
    if (!source && (!DOCUMENT.test(path) || isHistory(path))) return () => "doubt";
    const examplePart = examplePartIn(path, text, source?.file);
    return (offset, comment, isShadowed) => {
      const before = text.slice(text.lastIndexOf("\n", offset) + 1, offset);
      const after = /.*/.exec(text.slice(offset + this.name.length, offset + this.name.length + 200))![0];
      const part = examplePart(offset);
      const isOutput = comment && /\/\/\s*(unordered )?output:/i.test(text.slice(comment.parent!.start, offset)) &&
        comment.parent!.parent;
      const isFileName = /\S\/$|\w-$/.test(before) && !/\/\/$/.test(before) ||
        /^(\/|-\w|\.(py|[jt]sx?|go|rs|rb|java|[ch]|cs|php|md|rst|html)\b)/.test(after);
      if (part === "expectation" || isOutput || isFileName) return "doubt";
      if (/\bfrom [\w.]*$/.test(before) && /^[\w.]* import\b/.test(after)) return "other";
      const block = comment && source?.family === "python" ? comment.text : text;
      const qualifier = /([\w$.:]*[\w$)])(?:\.|::|#|->)$/.exec(before)?.[1].replace(/^[:.]+/, "");
      const owner = qualifier ? this.#qualified(qualifier, block) : this.#imported(block);
      if (owner && (qualifier || owner === "other")) return owner;
      if (isShadowed && part !== "code" && !qualifier) return "other";
      const isOwn = comment !== undefined && this.#documentsTarget(comment, source!);
      const belongs = (this.isSole && !passage.meant.has("other")) || isOwn || owner === "same" ||
        (passage.meant.has("same") && !passage.meant.has("other"));
      const isLead = isOwn && /^\s*(\/\/+|\/?\*+|#)\s*(An? |The )?$/.test(before);
      if (!belongs && passage.meant.has("other") && !passage.meant.has("same")) return "other";
      const isPlain = part === "code" || qualifier || isLead || this.#isMarked(text, offset, before, after);
      return !isPlain ? "word" : belongs ? "same" : "doubt";
    };
  }

  /** Undefined for a member of a variable, which says no more than the bare name. */
  #qualified(qualifier: string, block: string): Verdict | undefined {
    const known = this.symbol.verdictOnQualified(qualifier);
    if (known) return known;
    const head = escapeRegExp(qualifier.split(/\W/)[0]);
    if (this.symbol.target.binding.level !== "member") {
      const [, module] = new RegExp(`import (?:\\* as )?([\\w.]+) as ${head}\\b`).exec(block) ?? [];
      return (module && this.symbol.verdictOnQualified(module)) || "doubt";
    }
    const isVariable = /^(self|this|cls)$|\)$/.test(qualifier) || new RegExp(`\\b${head}\\s*:?=`).test(block);
    return isVariable ? undefined : "doubt";
  }

  /** Where examples import the name. */
  #imported(block: string): Verdict | undefined {
    const name = escapeRegExp(this.name);
    const modules = [...block.matchAll(new RegExp(`\\bfrom ([\\w.]+) import \\(?(?:\\w+, )*${name}\\b`, "g"))];
    if (modules.length === 0 || this.symbol.target.binding.level === "member") return undefined;
    const verdicts = new Set(modules.map(([, module]) => this.symbol.verdictOnQualified(module) ?? "other"));
    return verdicts.size === 1 ? [...verdicts][0] : undefined;
  }

  /** Whether it is the symbol's docstring, or one of the comments just above it. */
  #documentsTarget(comment: Tree, source: Source): boolean {
    const { binding: { declarer }, mention, source: home } = this.symbol.target;
    if (source !== home) return false;
    if (comment.parent?.parent === declarer && comment.type !== "comment") return true;
    const between = source.file.text.slice(comment.end, mention.start).trimStart().split("\n").slice(0, -1);
    return comment.end <= mention.start && between.every((line) => /^\s*(\/\/|#|@|\[)/.test(line));
  }

  /** Whether it is written as code, or spelt as no word of a sentence is. */
  #isMarked(text: string, offset: number, before: string, after: string): boolean {
    const isFenced = (text.slice(0, offset).match(/^[\s/!*]*(```|~~~)/gm)?.length ?? 0) % 2 === 1;
    return /[a-z][A-Z]|[A-Z]{2}[a-z]|_|\d/.test(this.name) || /^(\(|=|\]|\.\w+\()/.test(after) ||
      before.replaceAll("``", "`").split("`").length % 2 === 0 ||
      /(@link(plain)?|@see|@throws|cref=")\s*#?$|[[#]$/.test(before) ||
      /^\s*(\.\. \w+(:\w+)?::|:(exclude-)?members:|(from \S+ )?import )/.test(before) ||
      (/^\s+$/.test(before) && after.trim() === "") ||
      (isFenced && !/(#|\/\/) /.test(before.replace(/^\s*\/\/[/!]/, "")));
  }
}
