// Each place where a file spells a name, and what part the name plays there.
import { escapeRegExp } from "../../../core/text.ts";
import { isFunction } from "../declarations.ts";
import type { ParsedFile, Tree } from "../tree.ts";
import { type Binding, bindingAt } from "./bindings.ts";
import { importAt, type Imported } from "./imports.ts";
import { familyOf, isType } from "./owners.ts";

export interface Mention {
  readonly start: number;
  /** The token, string or comment that holds it. */
  readonly node: Tree;
  /** A `key` is that of an object or a named argument. A `shorthand` is a key and a bare name at once. */
  readonly form: "bare" | "member" | "key" | "shorthand" | "import" | "string" | "comment";
  /** What stands before the dot of a member. */
  readonly receiver?: string;
  readonly imported?: Imported;
  /** Set where the name is declared here. */
  readonly binding?: Binding;
}

const NAME = /identifier(_pattern)?$|^(name|constant|hash_key_symbol|implicit_parameter)$/;
/** Labels, packages and lifetimes are names of another sort. */
const UNRELATED = /^(statement_identifier|package_identifier|label_name)$/;
const UNRELATED_IN = /^(lifetime|label|package_declaration|preproc_params|(labeled|break|continue)_statement)$/;
const KEY_IN =
  /^(keyword_argument|argument|field_initializer|field_pattern|element_value_pair|attribute_argument|name_colon)$/;

export function wordOffsets(text: string, name: string): number[] {
  const word = new RegExp(`(?<![\\p{L}\\p{N}_])${escapeRegExp(name)}(?![\\p{L}\\p{N}_])`, "gu");
  return [...text.matchAll(word)].map(({ index }) => index);
}

export function mentionsOf(file: ParsedFile, name: string): Mention[] {
  return wordOffsets(file.text, name).flatMap((start) => mentionAt(file, start, name) ?? []);
}

function mentionAt(file: ParsedFile, start: number, name: string): Mention | undefined {
  const holds = (node: Tree): boolean => node.start <= start && start < node.end;
  const remark = file.remarks.find(holds);
  if (remark) return { start, node: remark, form: "comment" };
  let node = file.root;
  for (let inner: Tree | undefined = node; inner; inner = node.children.find(holds)) node = inner;
  if (node.type === "preproc_arg") return inMacro(node, start, name);
  if (node.type === "instance_variable") return node.text === `@${name}` ? { start, node, form: "string" } : undefined;
  const isSymbol = node.type === "simple_symbol";
  if (!isSymbol && !NAME.test(node.type)) return node.isNamed ? { start, node, form: "string" } : undefined;
  if (
    node.text !== (isSymbol ? `:${name}` : name) || UNRELATED.test(node.type) || UNRELATED_IN.test(node.parent!.type)
  ) {
    return undefined;
  }
  const imported = importAt(node, file);
  if (imported) return { start, node, form: "import", imported, binding: imported.binding };
  const binding = bindingAt(node, file);
  if (isSymbol) {
    return binding ? { start, node, form: "member", receiver: "self", binding } : { start, node, form: "string" };
  }
  if (/^shorthand_/.test(node.type) || node.parent!.type === "shorthand_field_initializer") {
    return { start, node, form: "shorthand", binding };
  }
  if (isKey(node, file.language)) return { start, node, form: "key", binding };
  const receiver = receiverOf(node, file.language);
  const isConstructor = file.language === "cpp" && receiver?.replace(/<.*/, "").endsWith(name) &&
    node.parent!.type === "qualified_identifier";
  return { start, node, form: receiver === undefined || isConstructor ? "bare" : "member", receiver, binding };
}

/** The grammar leaves the body of a C macro as text. */
function inMacro(node: Tree, start: number, name: string): Mention | undefined {
  const before = node.source.slice(node.start, start);
  if (node.parent!.field("parameters")?.parts.some(({ text }) => text === name)) return undefined;
  if (before.split('"').length % 2 === 0 || /\/[/*]/.test(before)) return { start, node, form: "string" };
  return /(\.|->)\s*$/.test(before) ? { start, node, form: "member", receiver: "" } : { start, node, form: "bare" };
}

function isKey({ type, role, parent, source, end }: Tree, language: string): boolean {
  const { type: holder, parent: outer, role: holderRole } = parent!;
  if (holder === "token_tree") return /^:(?!:)/.test(source.slice(end, end + 2));
  if (holder === "literal_element") return outer!.type === "keyed_element" && outer!.parts[0] === parent;
  if (holder === "assignment_expression") return role === "left" && outer!.type === "initializer_expression";
  if (/^pair(_pattern)?$/.test(holder)) return role === "key" && language !== "python" && type !== "identifier";
  if (holder === "field_designator" || (holder === "jsx_attribute" && !holderRole?.startsWith("value"))) return true;
  return KEY_IN.test(holder) && /^(name|field|key)$/.test(role ?? "");
}

function receiverOf(leaf: Tree, language: string): string | undefined {
  const { source, start } = leaf;
  if (language === "php" && source[start - 1] === "\\") {
    return /[\w\\]*$/.exec(source.slice(Math.max(0, start - 200), start - 1))![0];
  }
  let node = leaf.parent!.type === "variable_name" && source.startsWith("::$", start - 3) ? leaf.parent! : leaf;
  while (node.parent && node.parent.start === node.start) node = node.parent;
  const siblings = node.parent?.children ?? [];
  const at = siblings.indexOf(node) - 1;
  const operator = language === "php" ? /^(\??->|::)$/ : familyOf(language) === "c" ? /^(\.|->|::)$/ : /^([?&]?\.|::)$/;
  if (at < 0 || !operator.test(siblings[at].text) || node.parent!.type === "trailing_return_type") return undefined;
  if (at === 0) return siblings[0].text === "::" ? undefined : "";
  if (node.parent!.type !== "token_tree") return siblings[at - 1].text;
  // A macro's arguments are only tokens, so the expression is found by walking back over them.
  let first = at;
  while (first > 0 && (siblings[first - 1].isNamed || /^(\.|::|\?)$/.test(siblings[first - 1].text))) first--;
  return source.slice(siblings[first].start, siblings[at].start).trim();
}

/** The one of `mentions` that declares what the bare name means at `node`. */
export function declarationFor(node: Tree, mentions: readonly Mention[], language: string): Mention | undefined {
  const declared = mentions.filter(({ binding }) => binding?.scope);
  let isInFunction = false;
  for (const scope of declared.length > 0 ? node.ancestors() : []) {
    const isHidden = language === "python" && isInFunction && isType(scope, language);
    const found = declared.filter((each) => each.binding!.scope === scope && !isHidden && sees(node, each, language));
    if (found.length > 0) return found.findLast(({ start }) => start <= node.start) ?? found[0];
    isInFunction ||= isFunction(scope) && node.start >= (scope.field("body")?.start ?? 0);
  }
}

function sees(node: Tree, { node: declared, binding }: Mention, language: string): boolean {
  const { level, kind, declarer, scope, isParameter } = binding!;
  if (node === declared) return true;
  if (level === "import") return language !== "php" || node.parent!.type !== "variable_name";
  if (language === "php") {
    return (node.parent!.type === "variable_name") === (declared.parent!.type === "variable_name");
  }
  const wantsType = node.type === "type_identifier" || /^(type|returns)$/.test(node.role ?? "");
  if (wantsType && kind !== "type" && level !== "top") return false;
  if (
    language === "java" && (node.role === "name" && node.parent!.type === "method_invocation") !== (kind === "function")
  ) {
    return false;
  }
  if (language === "ruby" && level === "local" && node.role === "method") return false;
  const isAfter = node.start >= (declarer.field("value", "right") ?? declared).end;
  if (language === "python") {
    return level === "member"
      ? isAfter
      : level === "top" || !isFunction(scope!) || node.start >= scope!.field("body")!.start;
  }
  return level !== "local" || kind === "type" || isParameter || familyOf(language) === "javascript" || isAfter ||
    isFunction(declarer);
}
