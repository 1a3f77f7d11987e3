// Reads the names that an import statement binds, and writes it again with fewer.
import type { Code } from "../text/chunks.ts";
import { familyOf, STRING_MARK } from "../text/masking.ts";

const IMPORTS: Readonly<Record<string, RegExp>> = {
  python: /^(import [\w.]+( as \w+)?( *,.*)?$|from [\w.]+ import )/,
  javascript: new RegExp(`^import\\b(?!\\s*[(.]).*${STRING_MARK}|^(const|let|var) [^=]+= *require\\(`),
  go: new RegExp(`^import *(\\(|(\\S+ )?${STRING_MARK})`),
  rust: /^(pub(\(\w+\))? )?use [\w:].*;/,
  java: /^import (static )?[\w.*]+;/,
  c: /^# *include\b|^using namespace [\w:]+;/,
  csharp: /^(global )?using (static |\w+ = )?[\w.]+;/,
  ruby: new RegExp(`^require(_relative)?[ (]+${STRING_MARK}`),
  php: /^use [\w\\].*;|^(require|include)(_once)?\b.*;/,
  kotlin: /^import [\w.`*]+( as \w+)?;?$/,
  scala: /^import \w+\.[\w{*]/,
  swift: /^(@\w+ )*import (\w+ )?[\w.]+$/,
  dart: new RegExp(`^import ${STRING_MARK}.*;`),
  elixir: /^(alias|import|require) [A-Z_][\w.]*($|[,{])/,
  lua: new RegExp(`^(local \\w+ *= *)?require[ (]*${STRING_MARK}+\\)?[.\\w]*$`),
  bash: new RegExp(`^(source|\\.) +[\\w$./{}${STRING_MARK}-]+$`),
  zig: /^const \w+ = @import\(.*\)[.\w]*;/,
};

/** The name that a statement without a list binds. */
const SPELLED: Readonly<Record<string, RegExp>> = {
  javascript: /^(?:import (?:type |\* as )?|const |let |var )([\w$]+)/,
  kotlin: /(\w+);?$/,
  scala: /\b(?!_$|given$)(\w+)$/,
  dart: / as (\w+);$/,
  elixir: /^alias .*?(\w+)$/,
  lua: /^local (\w+)/,
  zig: /^const (\w+)/,
};

export function isImport({ language, masked }: Code): boolean {
  return IMPORTS[familyOf(language)]?.test(masked.join(" ").trim()) ?? false;
}

export interface Binding {
  /** The name that code would use, or the whole statement where it brings in names that it does not spell out. */
  readonly name: string;
  readonly isSpelled: boolean;
  /** Its text within the statement. */
  readonly item: string;
}

export interface ImportStatement {
  readonly bindings: readonly Binding[];
  /** The statement with only these of its bindings. In Go, without the keyword. */
  readonly write: (bindings: readonly Binding[]) => string;
}

export function readImports({ language, lines }: Omit<Code, "masked">): ImportStatement[] {
  const bare = lines.map((line) => line.replace(language === "python" ? /#.*|\\$/ : /(^|\s)\/\/.*/, "").trim());
  if (language === "go") return [...bare.join("\n").matchAll(/(?:(?!import\b)\b(\w+) +)?"(.+?)"/g)].map(goImport);
  const text = bare.join(" ").trim();
  return [listImport(familyOf(language), text) ?? singleImport(familyOf(language), text)];
}

function goImport([spec, alias, path]: RegExpExecArray): ImportStatement {
  const name = alias ?? path.replace(/[/.]v\d+$/, "").replace(/^.*\/(go-)?/, "");
  return { bindings: [{ name: name === "_" ? path : name, isSpelled: name !== "_", item: spec }], write: () => spec };
}

function listImport(family: string, text: string): ImportStatement | undefined {
  const list = family === "python" ? /^(.*?\bimport )\(?([^()*]*)\)?()$/ : /^([^{}]*\{ ?)([^{}*]*?)( ?\}[^{}]*)$/;
  const [, before, items, after] = list.exec(text) ?? [];
  if (items === undefined || family === "bash") return undefined;
  const [, defaultImport] = /^import (\w+), *\{/.exec(before) ?? [];
  const bindings = [defaultImport ?? "", ...items.split(",")].map((item) => item.trim()).filter(Boolean)
    .map((item) => ({ name: /[\w$.]*$/.exec(item)![0], isSpelled: true, item }));
  const write = (kept: readonly Binding[]): string => {
    const named = kept.map(({ item }) => item).filter((item) => item !== defaultImport);
    const keepsDefault = named.length < kept.length;
    return (defaultImport && !keepsDefault ? before.replace(/\w+, */, "") : before) + named.join(", ") + after;
  };
  return { bindings, write };
}

function singleImport(family: string, text: string): ImportStatement {
  const spelled = SPELLED[family] ?? /^(?:pub\S* )?(?:import|use) .*?(\w+);$/;
  const name = spelled.exec(text)?.[1];
  const binding = { name: name ?? text.replace(/[\s;"']/g, ""), isSpelled: name !== undefined, item: text };
  return { bindings: [binding], write: () => text };
}
