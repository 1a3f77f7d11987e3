// C and C++, whose grammars share their node types.
import type { Node } from "web-tree-sitter";
import type { Declaration, SourceFile } from "../source-file.ts";
import type { DefinitionKind } from "../types.ts";
import { hidePreprocessor } from "./c-preprocessor.ts";
import { field, type Rule, type Syntax, unquote } from "./syntax.ts";

const TEMPLATE = "template_declaration";

export const syntax: Syntax = {
  comments: "comment",
  literals: "string_literal raw_string_literal char_literal system_lib_string",
  functions: "function_definition lambda_expression",
  landmarks: `${TEMPLATE} template_parameter_list friend_declaration`,
  keywords:
    `NULL auto bool break case catch char class const constexpr continue decltype default define defined delete do
    double elif else endif enum explicit extern false float for friend goto if ifdef ifndef include inline int long
    namespace new noexcept nullptr operator override pragma private protected public return short signed sizeof static
    struct switch template this throw true try typedef typename undef union unsigned using virtual void volatile while`,
  prepare: hidePreprocessor,
  rules: {
    function_definition: functionDefinition,
    declaration,
    field_declaration: declaration,
    class_specifier: composite("class"),
    struct_specifier: composite("struct"),
    union_specifier: composite("struct"),
    enum_specifier: composite("enum"),
    type_definition(node, file): void {
      const type = field(node, "type");
      const body = field(type, "body");
      const kind = !body ? "type" : type?.type === "enum_specifier" ? "enum" : "struct";
      if (file.isLocal && !body) return;
      file.define({ node, name: unwrap(field(node, "declarator")).name, kind, body, exported: true });
    },
    alias_declaration: alias,
    concept_definition: alias,
    namespace_definition(node, file): void {
      const name = field(node, "name")?.text.replaceAll("::", ".");
      file.define({ node, name, kind: "module", body: field(node, "body"), exported: true });
    },
    preproc_def: macro,
    preproc_function_def: macro,
    preproc_include(node, file): void {
      const path = field(node, "path");
      if (!path || !/^["<]/.test(path.text)) return;
      file.depend(node, { from: unquote(path), form: path.type === "system_lib_string" ? "system" : undefined });
    },
  },
};

function functionDefinition(inner: Node, file: SourceFile): void {
  // Neither language has nested functions: this is a loop macro, as in `FOR_EACH(x) { … }`.
  if (file.isLocal) return;
  const declarator = field(inner, "declarator");
  const { name, qualifier, isFunction } = unwrap(declarator);
  if (!isFunction) return;
  const node = file.wrapped(inner, TEMPLATE, "friend_declaration");
  const body = field(inner, "body");
  const title = field(inner, "type") || file.owner?.kind === "class" || file.owner?.kind === "struct"
    ? undefined
    : macroTitle(declarator!, file);
  file.define({ node, name: title || name, qualifier, kind: "function", body, exported: isVisible(inner, file) });
}

/** A function that a macro defines, as in `TEST(Cart, Totals) { … }`, is known by the macro's arguments. */
function macroTitle(declarator: Node, file: SourceFile): string | undefined {
  const list = /^[A-Z][A-Z\d_]{3,}\s*\(([^]*)\)$/.exec(file.text.slice(declarator.startIndex, declarator.endIndex))
    ?.[1];
  return list && (/"((?:\\.|[^"\\])+)"/.exec(list)?.[1] ?? list.match(/\w+/g)?.join("."));
}

/** Variables, fields and prototypes. */
function declaration(inner: Node, file: SourceFile): void {
  if (file.isLocal || /^(friend_declaration|template_parameter_list)$/.test(file.enclosing?.type ?? "")) return;
  if (field(field(inner, "type"), "body")) return;
  const node = file.wrapped(inner, TEMPLATE);
  for (const declarator of inner.childrenForFieldName("declarator")) {
    const { name, qualifier, isFunction } = unwrap(declarator);
    // A plain struct is read as a whole.
    const isPlainField = inner.type === "field_declaration" && file.owner?.kind !== "class";
    if (!isFunction && isPlainField && !file.startsWith(inner, /static\b/y)) continue;
    const kind = isFunction ? "function" : "variable";
    const forward = isFunction || file.startsWith(inner, /extern\b/y);
    file.define({ node, name, qualifier, kind, forward, exported: isVisible(inner, file) });
  }
}

function composite(kind: DefinitionKind): Rule {
  return (inner, file) => {
    const body = field(inner, "body");
    // A typedef has named it already.
    if (!body || file.enclosing?.type === "type_definition") return;
    const own = unwrap(field(inner, "name"));
    const variable = file.enclosing?.type === "declaration" && !file.isLocal ? file.enclosing : undefined;
    const node = variable ?? file.wrapped(inner, TEMPLATE);
    const name = own.name ?? unwrap(field(variable, "declarator")).name;
    file.define({ node, name, qualifier: own.qualifier, kind, body, exported: true });
  };
}

function alias(inner: Node, file: SourceFile): void {
  if (file.isLocal) return;
  file.define({ node: file.wrapped(inner, TEMPLATE), name: field(inner, "name"), kind: "type", exported: true });
}

function macro(node: Node, file: SourceFile): void {
  const name = field(node, "name");
  const isIncludeGuard = !field(node, "value") && /_(H|HH|HPP|INCLUDED)_*$/.test(name?.text ?? "");
  if (!isIncludeGuard && !file.isLocal) file.define({ node, name, kind: "macro", exported: true });
}

/** Finds the name inside pointers, arrays, parameter lists and scopes. */
function unwrap(declarator: Node | null): Pick<Declaration, "name" | "qualifier"> & { isFunction: boolean } {
  const scopes: string[] = [];
  let isFunction = false;
  let node = declarator;
  while (node) {
    const { type } = node;
    if (type === "qualified_identifier" || type.startsWith("template_")) {
      const scope = field(node, "scope");
      if (scope) scopes.push((field(scope, "name") ?? scope).text);
      node = field(node, "name");
    } else if (type.endsWith("_declarator")) {
      // What is nearest the name decides: `(*f)()` is a variable, `*f()` a function.
      if (/^(function|pointer|array)_/.test(type)) isFunction = type === "function_declarator";
      node = field(node, "declarator") ??
        (type === "attributed_declarator" ? node.firstNamedChild : node.lastNamedChild);
    } else break;
  }
  const isCast = node?.type === "operator_cast";
  return {
    name: isCast ? `operator ${field(node, "type")?.text}` : node,
    qualifier: scopes.join(".") || undefined,
    isFunction: isFunction || isCast,
  };
}

function isVisible(node: Node, file: SourceFile): boolean {
  const { owner } = file;
  if (owner?.kind !== "class" && owner?.kind !== "struct") return !file.startsWith(node, /static\b(?!\s+inline)/y);
  const before = file.text.slice(owner.bodyStart, node.startIndex);
  const privateAt = before.lastIndexOf("private:");
  const openAt = Math.max(before.lastIndexOf("public:"), before.lastIndexOf("protected:"));
  return privateAt === openAt ? owner.kind === "struct" : openAt > privateAt;
}
