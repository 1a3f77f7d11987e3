import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import { isLeftOpen } from "./bash-nesting.ts";
import { field, type Syntax } from "./syntax.ts";

const BATS_TEST = /^([ \t]*)(@test .*\S)(?=[ \t]+\{([ \t]|$))/gm;

export const syntax: Syntax = {
  comments: "comment",
  literals: "string_content raw_string ansi_c_string heredoc_body heredoc_start heredoc_end regex",
  functions: "function_definition for_statement c_style_for_statement while_statement subshell command_substitution",
  landmarks: "declaration_command",
  keywords: `case declare do done echo elif else esac export fi for function if in local readonly return select then
    until while`,
  commentMarks: /^[ \t]*# *shellcheck .*/gm,
  punctuatedNames: /(?<![\w$./:-])[A-Za-z_]\w*(?:(?:::|[:.-])\w+)+(?![\w/=])/g,
  // To the grammar, a test of Bats becomes a function.
  prepare: (text) => text.replace(BATS_TEST, (_, indent, head) => `${indent}${"t".repeat(head.length - 2)}()`),
  isBroken: (_, text) => isLeftOpen(text),
  rules: {
    function_definition(node, file): void {
      const [name, body] = [field(node, "name"), field(node, "body")];
      const title = /^@test\s+(["']?)(.*)\1$/.exec(file.text.slice(node.startIndex, body?.startIndex).trim())?.[2];
      if (title && name) file.mask(name);
      file.define({
        node,
        name: title ?? name,
        kind: "function",
        body,
        exported: !title && !name?.text.startsWith("_"),
      });
    },
    variable_assignment(inner, file): void {
      const name = field(inner, "name");
      // Before a command, an assignment holds for that command alone.
      if (file.isLocal || file.enclosing?.type === "command" || name?.type !== "variable_name") return;
      const node = file.wrapped(inner, "declaration_command");
      file.define({ node, name, kind: "variable", exported: /^[A-Z]/.test(name.text) });
    },
    command(node, file): void {
      if (file.startsWith(node, /(?:source|\.|load)[ \t]/y)) readSource(node, file);
    },
    simple_expansion: unmask,
    expansion: unmask,
  },
};

/** A here-document is masked as a whole, before what it expands is reached. */
function unmask(node: Node, file: SourceFile): void {
  file.masked.fill(0, node.startIndex, node.endIndex);
}

/** Bats's `load` has the form "module". A path that is all variables says nothing. */
function readSource(node: Node, file: SourceFile): void {
  const from = field(node, "argument")?.text.replace(/["']/g, "");
  if (!from || from.startsWith("<(") || /[$`)}]/.test(from.slice(from.lastIndexOf("/") + 1))) return;
  file.depend(node, { from, form: file.startsWith(node, /load/y) ? "module" : "file" });
}
