// To the grammar, as to the language, every definition and directive is a call.
import type { Node } from "web-tree-sitter";
import { firstParagraph } from "../prose.ts";
import type { Draft, SourceFile } from "../source-file.ts";
import type { Linkage } from "../types.ts";
import { childOfType, field, type Syntax, unquote } from "./syntax.ts";

/** The attributes that speak of the definition below them. */
const ABOUT_NEXT = /@(?:doc|typedoc|spec|impl|deprecated|tag|describetag|dialyzer|decorate)\b/y;
const ABOUT_MODULE =
  /@(?:moduledoc|moduletag|behaviour|derive|compile|enforce_keys|before_compile|external_resource)\b/y;
const MODULE_NAME = /(?<![\p{L}\w.:@])(?:__MODULE__|[A-Z]\w*)(?:\.[A-Z]\w*)*(?!\w|\.[{A-Z])/gu;

/** For each file, what the last `@doc` said, until a definition takes it. */
const pendingDocs = new WeakMap<SourceFile, string>();

export const syntax: Syntax = {
  comments: "comment",
  literals: "quoted_content escape_sequence sigil_name char",
  functions: "anonymous_function",
  keywords:
    `_ after alias and case catch cond def defdelegate defexception defguard defguardp defimpl defmacro defmacrop
    defmodule defp defprotocol defstruct do doc else end false fn for if impl import in moduledoc nil not or quote
    receive require rescue spec true try unless unquote use when with`,
  punctuatedNames: /(?<![\p{L}\w])[a-z_]\w*[?!](?!=)/gu,
  rules: {
    call(node, file): void {
      if (file.startsWith(node, /def(?:module|protocol|impl)[ (]/y)) module(node, file);
      else if (file.startsWith(node, /def(?:p|macrop?|guardp?|delegate|np?)?[ (]/y)) clause(node, file);
      else if (file.startsWith(node, /(?:alias|import|require|use)[ (]/y)) readDirective(node, file);
      else if (file.startsWith(node, /(?:describe|test|property)[ (]"/y)) testBlock(node, file);
    },
    unary_operator(node, file): void {
      if (file.text[node.startIndex] === "@") attribute(node, file);
    },
  },
  linkage,
};

function argumentsOf(call: Node | null): Node[] {
  return childOfType(call, "arguments")?.namedChildren.filter(({ type }) => type !== "comment") ?? [];
}

/** The value of `key:` among a call's arguments. */
function option(call: Node, key: string): Node | null {
  const pairs = childOfType(childOfType(call, "arguments"), "keywords")?.namedChildren;
  return field(pairs?.find((pair) => field(pair, "key")?.text.trim() === `${key}:`), "value");
}

function module(node: Node, file: SourceFile): void {
  const [written] = argumentsOf(node);
  if (!written || !/^[\w.]+$/.test(written.text)) return;
  const keyword = field(node, "target")?.text;
  const subject = keyword === "defimpl" ? option(node, "for")?.text.match(/^[A-Z][\w.]*$/) ?? [] : [];
  const path = [written.text.replace(/^__MODULE__\./, ""), ...subject].join(".").split(".");
  const body = childOfType(node, "do_block");
  const doc = docIn(body?.namedChildren.find((child) => file.startsWith(child, /@moduledoc\b/y)));
  if (file.definitions.length === 0) file.doc = doc;
  if (keyword !== "defimpl") file.mask(written);
  const kind = keyword === "defimpl" ? "impl" : keyword === "defprotocol" ? "interface" : "module";
  file.define({ node, name: path.pop(), qualifier: path.join(".") || undefined, kind, body, doc, exported: true });
}

/** Each clause of a function is a definition of its own, as an overload is elsewhere. */
function clause(node: Node, file: SourceFile): void {
  let head: Node | null | undefined = argumentsOf(node)[0];
  if (field(head, "operator")?.text === "when") head = field(head, "left");
  const name = head?.type === "identifier" ? head : field(head, "target") ?? field(head, "operator");
  const keyword = field(node, "target")!.text;
  const doc = takeDoc(file);
  if (name?.text === "unquote" || name?.type === "call") return;
  const body = childOfType(node, "do_block") ??
    childOfType(node, "arguments")?.children.findLast(({ type }) => type === ",");
  const kind = keyword.startsWith("defmacro") ? "macro" : "function";
  file.define({ node, name, kind, body, doc, exported: !keyword.endsWith("p") });
}

function attribute(node: Node, file: SourceFile): void {
  if (file.startsWith(node, ABOUT_NEXT)) {
    file.remarks.push({ start: node.startIndex, end: node.endIndex, isComment: false });
    const doc = file.startsWith(node, /@(?:type)?doc\b/y) && docIn(node);
    if (doc) pendingDocs.set(file, doc);
    return;
  }
  const call = field(node, "operand");
  if (call?.type !== "call" || isInFunction(file.owner) || file.startsWith(node, ABOUT_MODULE)) return;
  const [key, doc] = [field(call, "target"), takeDoc(file)];
  const isType = /^(typep?|opaque)$/.test(key?.text ?? "");
  if (!isType && !key?.text.endsWith("callback")) {
    return file.define({ node, name: key, kind: "variable", exported: false });
  }
  let head = argumentsOf(call)[0];
  while (head?.type === "binary_operator") head = field(head, "left")!;
  const name = field(head, "target") ?? head;
  file.define({ node, name, kind: isType ? "type" : "function", doc, exported: key?.text !== "typep" });
}

function isInFunction(owner: Draft | undefined): boolean {
  return owner !== undefined && !["module", "interface", "impl"].includes(owner.kind);
}

function docIn(attribute: Node | undefined): string {
  const [text] = argumentsOf(field(attribute, "operand"));
  return /^(string|sigil)$/.test(text?.type) ? firstParagraph(text.text.replace(/^(~\w)?["']+|["']+$/g, "")) : "";
}

function takeDoc(file: SourceFile): string | undefined {
  const doc = pendingDocs.get(file);
  pendingDocs.delete(file);
  return doc;
}

function readDirective(node: Node, file: SourceFile): void {
  const [, stem, list] =
    /^((?:__MODULE__|[A-Z])[\w.]*?)(?:\.\{([\w.,\s]*)\})?$/.exec(argumentsOf(node)[0]?.text ?? "") ?? [];
  if (!stem) return;
  const base = inFull(stem, file, moduleAround(file.owner));
  const isAlias = file.startsWith(node, /alias/y);
  for (const from of list?.match(/[\w.]+/g)?.map((name) => `${base}.${name}`) ?? [base]) {
    file.depend(node, { from, alias: option(node, "as")?.text ?? (isAlias ? from.split(".").at(-1) : undefined) });
  }
}

function moduleAround(owner: Draft | undefined): string {
  while (isInFunction(owner)) owner = owner!.parent;
  return owner?.qualifiedName ?? "";
}

/** An alias is taken to hold from where it stands to the end of the file. */
function inFull(written: string, file: SourceFile, around: string): string {
  const [first] = written.split(".", 1);
  const aliased = file.imports.findLast(({ dependency }) => dependency.alias === first)?.dependency.from;
  return (first === "__MODULE__" ? around : aliased ?? first) + written.slice(first.length);
}

function testBlock(node: Node, file: SourceFile): void {
  const [[title], body] = [argumentsOf(node), childOfType(node, "do_block")];
  if (body && title?.type === "string") {
    file.define({ node, name: unquote(title), kind: "function", body, exported: false });
  }
}

function linkage(file: SourceFile): Linkage {
  const defines = file.definitions.filter(({ kind }) => kind === "module" || kind === "interface")
    .map(({ qualifiedName }) => qualifiedName);
  const written = new Set(
    [...file.text.matchAll(MODULE_NAME)].filter(({ index }) => !file.masked[index]).map(([it]) => it),
  );
  const uses = new Set([...written].map((name) => inFull(name, file, defines[0] ?? "")));
  return { defines, uses: [...uses].filter((name) => name && !defines.includes(name)).sort() };
}
