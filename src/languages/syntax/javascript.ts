// JavaScript and TypeScript, whose grammars share their node types.
import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import type { DefinitionKind, Linkage } from "../types.ts";
import { readExport, readImport, readRequire } from "./javascript-imports.ts";
import { field, type Rule, type Syntax, unquote } from "./syntax.ts";

const FUNCTION_VALUES = ["arrow_function", "function_expression", "generator_function"];
const WRAPPERS = ["export_statement", "ambient_declaration"];

export const syntax: Syntax = {
  comments: "comment html_comment",
  literals: "string_fragment escape_sequence regex jsx_text hash_bang_line",
  attributes: "decorator",
  functions: `${FUNCTION_VALUES.join(" ")} function_declaration generator_function_declaration method_definition
    class_static_block for_statement for_in_statement`,
  landmarks: "ambient_declaration lexical_declaration variable_declaration object_type object",
  keywords: `abstract any as async await boolean break case catch class const continue debugger declare default delete
    do else enum export extends false finally for from function if implements import in instanceof interface keyof let
    namespace never new null number of private protected public readonly return satisfies static string super switch
    this throw true try type typeof undefined unknown var void while with yield`,
  rules: {
    function_declaration: declaration("function"),
    generator_function_declaration: declaration("function"),
    function_signature: declaration("function"),
    class_declaration: declaration("class"),
    abstract_class_declaration: declaration("class"),
    interface_declaration: declaration("interface"),
    enum_declaration: declaration("enum"),
    type_alias_declaration: declaration("type"),
    internal_module: declaration("module"),
    module: declaration("module"),
    method_definition: member,
    method_signature: member,
    abstract_method_signature: member,
    field_definition: member,
    public_field_definition: member,
    pair(node, file): void {
      if (FUNCTION_VALUES.includes(field(node, "value")?.type ?? "")) member(node, file);
    },
    variable_declarator: variable,
    assignment_expression: assignment,
    call_expression(node, file): void {
      if (file.startsWith(node, /(require|import)\s*\(/y)) readRequire(node, file);
      else if (file.startsWith(node, TEST_CALL)) testBlock(node, file);
    },
    import_statement: readImport,
    export_statement(node, file): void {
      readExport(node, file);
      const value = field(node, "value");
      if (value?.type === "identifier") file.exportedNames.add(value.text);
      else if (value) file.define({ node, name: field(value, "name") ?? "default", exported: true, ...shapeOf(value) });
    },
  },
  modulesBoundBy: ({ alias }) => alias,
  linkage(file): Linkage {
    const declared = file.definitions.filter((it) => it.exported && !it.parent).map(({ name }) => name);
    return { defines: [...new Set([...declared, ...file.exportedNames])] };
  },
};

function declaration(kind: DefinitionKind): Rule {
  return (inner, file) => {
    // The keyword `module` has the same type as the declaration.
    const name = unquoted(field(inner, "name"));
    const node = file.wrapped(inner, ...WRAPPERS);
    const forward = inner.type === "function_signature";
    file.define({ node, name, kind, body: field(inner, "body"), exported: node !== inner, forward });
  };
}

function member(node: Node, file: SourceFile): void {
  if (file.enclosing?.type === "object_type") return;
  const name = field(node, "name") ?? field(node, "property") ?? field(node, "key");
  const isMethod = node.type.includes("method");
  const { kind, body } = isMethod ? { kind: "function", body: field(node, "body") } : shapeOf(field(node, "value"));
  const modifiers = file.text.slice(node.startIndex, name?.endIndex);
  const exported = !/\bprivate\s|(^|\s)[#_][\w$]*$/.test(modifiers);
  const forward = node.type === "method_signature" && file.owner?.kind === "class";
  file.define({
    node,
    name: unquoted(name),
    kind: kind === "function" ? "method" : "variable",
    body,
    exported,
    forward,
  });
}

/** A module or a member may be named by a string. */
function unquoted(name: Node | null): Node | string | null {
  return name?.type === "string" ? unquote(name) : name;
}

function variable(declarator: Node, file: SourceFile): void {
  const [name, value] = [field(declarator, "name"), field(declarator, "value")];
  if (name?.type !== "identifier" || (value && file.startsWith(value, /(await\s+import|require)\s*\(/y))) return;
  const shape = shapeOf(value);
  if (shape.kind === "variable" && file.isLocal) return;
  const statement = file.wrapped(declarator, "lexical_declaration", "variable_declaration", ...WRAPPERS);
  const siblings = file.enclosing;
  const isAlone = siblings?.namedChildCount === 1;
  const exported = WRAPPERS.includes(statement.type) || (!!value && file.startsWith(value, /(module\.)?exports\b/y));
  file.define({ node: isAlone ? statement : declarator, name, exported, ...shape });
}

/** `exports.a = …`, `A.prototype.b = function …` and their like. */
function assignment(node: Node, file: SourceFile): void {
  const [target, value] = [field(node, "left")?.text ?? "", field(node, "right")];
  if (!value || !/^[\w$]+(\.[\w$]+)+$/.test(target)) return;
  const shape = shapeOf(value);
  const isExport = /^(module\.)?exports\b/.test(target);
  if (isExport && value.type === "identifier") return void file.exportedNames.add(value.text);
  if (target === "module.exports" && value.type === "object") {
    for (const entry of value.namedChildren) file.exportedNames.add(nameOfEntry(entry));
    return;
  }
  if (shape.kind === "variable" && (!isExport || file.isLocal || value.type === "assignment_expression")) return;
  if (target === "module.exports") {
    if (file.owner || file.startsWith(value, /require\(/y)) return;
    return file.define({ node, name: field(value, "name") ?? "default", exported: true, ...shape });
  }
  const path = target.replace(/^(module\.exports|exports|this)\./, "").split(".").filter((part) =>
    part !== "prototype"
  );
  const name = path.pop();
  file.define({ node, name, qualifier: path.join(".") || undefined, exported: !name?.startsWith("_"), ...shape });
}

function nameOfEntry(entry: Node): string {
  const value = field(entry, "value");
  return (value?.type === "identifier" ? value : field(entry, "key") ?? field(entry, "name") ?? entry).text;
}

const TEST_CALL = /(?:Deno\.|QUnit\.)?[fx]?(?:describe|it|test|suite|context|specify)\b[.(]/y;

function testBlock(node: Node, file: SourceFile): void {
  const [title, ...rest] = field(node, "arguments")?.namedChildren ?? [];
  const callback = rest.find(({ type }) => FUNCTION_VALUES.includes(type));
  if (!callback || !/^(template_)?string$/.test(title.type)) return;
  const name = unquote(title).replace(/\s+/g, " ");
  file.define({ node, name, kind: "function", body: field(callback, "body"), exported: false });
}

/** What a value makes of the name that it is given to. */
function shapeOf(value: Node | null): { kind: DefinitionKind; body?: Node | null } {
  const type = value?.type ?? "";
  if (type === "class") return { kind: "class", body: field(value, "body") };
  return FUNCTION_VALUES.includes(type) ? { kind: "function", body: field(value, "body") } : { kind: "variable" };
}
