import type { Node } from "web-tree-sitter";
import { isLicence } from "../prose.ts";
import type { SourceFile } from "../source-file.ts";
import type { SyntaxProblem } from "../types.ts";
import { bindingOf, docOf, isPublic, readOutline } from "./python-outline.ts";
import { field, type Rule, type Syntax } from "./syntax.ts";

export const syntax: Syntax = {
  comments: "comment",
  literals: "string_content",
  attributes: "decorator",
  functions: "function_definition",
  keywords: `False None True and as assert async await break class cls continue def del elif else except finally for
    from global if import in is lambda nonlocal not or pass raise return self try while with yield`,
  rules: {
    module(node, file): void {
      const doc = docstring(node, file);
      if (!isLicence(doc)) file.doc = doc;
    },
    function_definition: block("function"),
    class_definition: block("class"),
    assignment(node, file): void {
      if (file.isLocal) return;
      const target = field(node, "left");
      for (const name of /pattern/.test(target?.type ?? "") ? target!.namedChildren : [target]) {
        if (name?.type !== "identifier") continue;
        // In `a = b = 1`, neither owns the other.
        if (file.owner?.kind === "variable") file.owner = file.owner.parent;
        file.define({ node, name, kind: "variable", exported: isPublic(name.text) });
      }
    },
    type_alias_statement(node, file): void {
      const name = /^\w+/.exec(field(node, "left")?.text ?? "")?.[0] ?? "";
      // The grammar also takes `type(x).y = z` for an alias.
      if (!file.isLocal) file.define({ node, name, kind: "type", exported: isPublic(name) });
    },
    import_statement(node, file): void {
      for (const [from, alias] of bindings(node)) file.depend(node, { from, alias });
    },
    import_from_statement(node, file): void {
      const from = field(node, "module_name")?.text.replace(/\s/g, "");
      const taken = bindings(node);
      const names = taken.length > 0 ? taken.map(([name]) => name) : ["*"];
      if (from) file.depend(node, { from, names, as: taken.map(([, local]) => local) });
    },
  },
  prepare: joinLongComments,
  readUnparsed: readOutline,
  check: indentationProblems,
  modulesBoundBy: ({ alias, names, as = names }) => alias ?? as?.filter((name) => !/^[A-Z][a-z]/.test(name)),
  linkage: (file) => ({
    defines: [...new Set(file.definitions.filter(({ parent }) => !parent).map(({ name }) => name))],
  }),
};

/** A line that might open or close a string is left alone. */
const COMMENT_LINES = /(?:^[ \t]*#(?!.*(?:"""|''')).*\r?\n)+/gm;
const MAX_COMMENT_LINES = 100;

/** The grammar's scanner is quadratic in a run of comment lines, so a long run becomes one, of the same size. */
function joinLongComments(text: string): string {
  return text.replace(COMMENT_LINES, (run) => {
    const lines = run.split("\n").length - 1;
    return lines > MAX_COMMENT_LINES ? "#".padEnd(run.length - lines) + "\n".repeat(lines) : run;
  });
}

function block(kind: "function" | "class"): Rule {
  return (node, file) => {
    const [name, body] = [field(node, "name"), field(node, "body")];
    file.define({ node, name, kind, body, exported: isPublic(name?.text ?? ""), doc: docstring(body, file) });
  };
}

function docstring(body: Node | null, file: SourceFile): string {
  if (!body || !file.startsWith(body, /(?:#.*\r?\n\s*)*[rRuU]?["']/y)) return "";
  let first = body.firstNamedChild;
  while (first?.type === "comment") first = first.nextNamedSibling;
  const literal = first?.firstNamedChild;
  return literal?.type === "string" ? docOf(literal.text) : "";
}

function bindings(statement: Node): [string, string][] {
  return statement.childrenForFieldName("name").map(({ text }) => bindingOf(text));
}

function indentationProblems(root: Node): SyntaxProblem[] {
  return root.descendantsOfType(["module", "block"]).flatMap((block) => {
    const isModule = block.type === "module";
    const statements = block.namedChildren.filter(({ isExtra }) => !isExtra);
    if (statements.length === 0 && !isModule) {
      return [{ line: block.parent!.startPosition.row + 1, message: "expected an indented block" }];
    }
    const column = isModule ? 0 : statements[0].startPosition.column;
    return statements
      .filter(({ startPosition }, at) =>
        startPosition.column !== column && startPosition.row !== statements[at - 1]?.endPosition.row
      )
      .slice(0, 1).map(({ startPosition }) => ({ line: startPosition.row + 1, message: "unexpected indentation" }));
  }).sort((a, b) => a.line - b.line);
}
