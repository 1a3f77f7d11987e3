import type { Node } from "web-tree-sitter";
import type { Usage } from "../references.ts";
import type { SourceFile } from "../source-file.ts";
import type { DefinitionKind, Linkage } from "../types.ts";
import { declares, field, type Syntax, unquote } from "./syntax.ts";

const TYPE_KINDS: Readonly<Record<string, DefinitionKind>> = { struct_type: "struct", interface_type: "interface" };

export const syntax: Syntax = {
  comments: "comment",
  literals: "interpreted_string_literal raw_string_literal rune_literal",
  functions: "function_declaration method_declaration func_literal",
  landmarks: "type_declaration const_declaration var_declaration",
  keywords: `_ any bool break byte case chan const continue default defer else error fallthrough false float32 float64
    for func go goto if import int int32 int64 interface iota map nil package range return rune select string struct
    switch true type uint uint32 uint64 var`,
  rules: {
    package_clause(node, file): void {
      file.namespace = node.firstNamedChild?.text ?? "";
      file.mask(node);
    },
    function_declaration: declares("function", hasPublicName),
    method_declaration(node, file): void {
      const receiver = field(field(node, "receiver")?.firstNamedChild, "type")?.text ?? "";
      const [name, body] = [field(node, "name"), field(node, "body")];
      const qualifier = /[\p{L}\w]+/u.exec(receiver)?.[0];
      file.define({ node, name, kind: "method", body, qualifier, exported: hasPublicName(node) });
    },
    method_elem(node, file): void {
      if (file.owner?.kind === "interface") declares("method", hasPublicName)(node, file);
    },
    type_spec: (node, file) => spec(node, file, TYPE_KINDS[field(node, "type")?.type ?? ""] ?? "type"),
    type_alias: (node, file) => spec(node, file, "type"),
    const_spec: (node, file) => spec(node, file, "variable"),
    var_spec: (node, file) => spec(node, file, "variable"),
    import_spec(node, file): void {
      const path = field(node, "path");
      if (path) {
        file.depend(node, { from: unquote(path), alias: field(node, "name")?.text ?? usualName(unquote(path)) });
      }
    },
  },
  modulesBoundBy: ({ alias }) => alias,
  linkage,
};

function spec(inner: Node, file: SourceFile, kind: DefinitionKind): void {
  if (kind === "variable" && file.isLocal) return;
  const statement = file.enclosing;
  const node = statement && !file.startsWith(statement, /\w+\s*\(/y) ? statement : inner;
  for (const name of inner.childrenForFieldName("name")) {
    if (name.isNamed && name.text !== "_") file.define({ node, name, kind, exported: isPublic(name.text) });
  }
}

/** A package is by custom named for the last part of its path, less any version and `go-`. */
function usualName(path: string): string {
  return path.replace(/[/.]v\d+$/, "").replace(/^.*\/(go-)?/, "").replace(/-go$|\W/g, "");
}

function linkage(file: SourceFile, { references }: Usage): Linkage {
  // A public method may be called on a value from any package, so its name says nothing of where it is defined.
  const reachable = file.definitions.filter(({ kind, name, parent }) =>
    !parent && !(kind === "method" && isPublic(name))
  );
  const defines = new Set(reachable.map(({ kind, name }) => kind === "method" ? `.${name}` : name));
  const uses = new Set<string>();
  for (const { 0: name, index } of file.text.matchAll(/\.?[\p{L}_][\p{L}\w]+(?![\p{L}\w]| ?:)/gu)) {
    const isMethod = name[0] === ".";
    if (file.masked[index] || defines.has(name) || !references.has(isMethod ? name.slice(1) : name)) continue;
    if (!isMethod || (!isPublic(name.slice(1)) && file.text[index + name.length] === "(")) uses.add(name);
  }
  // Such a name is, at least in places, a local variable.
  for (const [, names] of file.text.matchAll(/\b(\w+(?:, \w+){0,5}) :=/g)) {
    for (const name of names.split(", ")) uses.delete(name);
  }
  for (const { dependency } of file.imports) uses.delete(dependency.alias!);
  return { defines: [...defines], uses: [...uses].sort() };
}

function hasPublicName(node: Node): boolean {
  return isPublic(field(node, "name")?.text ?? "");
}

function isPublic(name: string): boolean {
  return /^\p{Lu}/u.test(name);
}
