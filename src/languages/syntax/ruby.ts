import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import type { DefinitionKind } from "../types.ts";
import { field, type Rule, type Syntax, typesUsed, unquote } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "comment",
  literals: "string_content heredoc_content escape_sequence uninterpreted",
  functions: "method singleton_method lambda",
  keywords:
    `alias and begin break case class def defined do else elsif end ensure false for if in module next nil not or
    redo rescue retry return self super then true undef unless until when while yield`,
  rules: {
    class: definition("class"),
    module: definition("module"),
    method: definition("function"),
    singleton_method: definition("function"),
    assignment(node, file): void {
      const name = file.isLocal ? null : field(node, "left");
      if (!name || !/^(constant|class_variable)$/.test(name.type)) return;
      file.define({ node, name, kind: "variable", exported: name.type === "constant" });
    },
    call(node, file): void {
      if (file.startsWith(node, /(require|require_relative|load|autoload)\b[ (]/y)) readRequire(node, file);
      else if (file.startsWith(node, /(RSpec\.)?(describe|context|it|test|specify)[ (]/y)) testBlock(node, file);
    },
  },
  linkage: (file, usage) => ({
    defines: file.definitions.filter(({ kind }) => kind === "class" || kind === "module").map((it) => it.qualifiedName),
    uses: typesUsed(file, usage),
  }),
};

function definition(kind: DefinitionKind): Rule {
  return (node, file) => {
    const path = field(node, "name");
    if (!path) return;
    const isScoped = path.type === "scope_resolution";
    const head = field(node, "parameters") ?? field(node, "superclass") ?? path;
    file.define({
      node,
      name: isScoped ? field(path, "name") : path,
      qualifier: isScoped ? field(path, "scope")?.text.replaceAll("::", ".") : undefined,
      kind: kind === "function" && file.owner?.kind === "module" ? "method" : kind,
      body: head.nextSibling,
      exported: node.type !== "method" || !isPrivate(node, file),
    });
  };
}

/** `private` holds from where it stands alone to the end of the class, or for the one `def` that follows on its line. */
function isPrivate(method: Node, { owner, text }: SourceFile): boolean {
  const before = text.slice(owner?.start ?? method.startIndex, method.startIndex);
  const [at, publicAt] = [before.lastIndexOf(" private\n"), before.lastIndexOf(" public\n")];
  return before.endsWith("private ") || Math.max(at, before.lastIndexOf(" private\r")) > publicAt;
}

function readRequire(node: Node, file: SourceFile): void {
  const path = field(node, "arguments")?.lastNamedChild;
  if (path?.type !== "string" || path.text.includes("#{")) return;
  const isRelative = file.startsWith(node, /require_relative/y);
  file.depend(node, { from: unquote(path), form: isRelative ? "relative" : undefined });
}

function testBlock(node: Node, file: SourceFile): void {
  const [title, block] = [field(node, "arguments")?.firstNamedChild, field(node, "block")];
  if (!title || !block) return;
  const name = title.type === "string" ? unquote(title) : title.text;
  file.define({ node, name, kind: "function", body: block.child(1), exported: false });
}
