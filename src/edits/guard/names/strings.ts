// Strings and examples that name code, as against those that are data or what a test expects.
import { calleeOf, isCall } from "../declarations.ts";
import { documentationIn } from "../doctests.ts";
import type { ParsedFile } from "../tree.ts";
import type { Mention } from "./mentions.ts";

export interface Reference {
  /** As `__all__` lists it, as a mock replaces it, or as `getattr` looks it up. */
  readonly use: "listed" | "mocked" | "looked_up";
  /** The object or the dotted path that has the name. Absent for a bare name. */
  readonly receiver?: string;
  /** Whether the receiver is the start of the same string, and so needs no import. */
  readonly isPath?: boolean;
}

const MOCK = /(^|\.)(patch(\.object)?|monkeypatch\.(set|del)attr|spyOn|spy|stub|replace(Property)?|mock\.method)$/;
const LOOK_UP = /(^|\.|>)((get|set|has|del)attr|send|receive|method|respond_to\?|nameof|shouldReceive)$/;
const LISTS_METHODS = /^(private|public|protected|module_function|alias_method|private_class_method|helper_method)$/;

export function referenceIn({ node, start }: Mention): Reference | undefined {
  if (node.type === "instance_variable") return { use: "looked_up", receiver: "self" };
  if (node.type === "simple_symbol" && /^(block_argument|alias)$/.test(node.parent!.type)) {
    return { use: "listed", receiver: node.parent!.type === "alias" ? "self" : "" };
  }
  const literal = /^(string|simple_symbol)$/.test(node.type) ? node : node.parent!;
  const prefix = /([\w.]+)\.$/.exec(node.source.slice(literal.start, start))?.[1];
  const statement = literal.ancestors().find(({ type }) => type.endsWith("statement"))?.text ?? "";
  if (statement.startsWith("__all__")) return { use: "listed" };
  if (statement.startsWith("__slots__")) return { use: "listed", receiver: "self" };
  const annotation = literal.ancestors().find(({ type }) => type === "type");
  if (annotation && !/\b(Literal|Annotated)\b/.test(annotation.text)) return { use: "listed", receiver: prefix };
  const argument = literal.parent?.type === "argument" ? literal.parent : literal;
  const [list, call] = [argument.parent, argument.parent?.parent];
  if (!list || !call || !isCall(call) || !/^["':][\w.$?!]+["']?$/.test(literal.text)) return undefined;
  const [callee, position] = [calleeOf(call), list.parts.indexOf(argument)];
  if (node.type === "simple_symbol" && LISTS_METHODS.test(callee)) return { use: "listed", receiver: "self" };
  const isMock = MOCK.test(callee) && (!/replace$/.test(callee) || callee === "sinon.replace");
  if (position > 1 || !(isMock || LOOK_UP.test(callee))) return undefined;
  const use = isMock ? "mocked" : "looked_up";
  if (position === 0) return prefix ? { use, receiver: prefix, isPath: true } : { use: "looked_up", receiver: "" };
  return /^["']/.test(list.parts[0].text) && /patch$/.test(callee) ? undefined : { use, receiver: list.parts[0].text };
}

/** Tells for an offset in a doctest whether it lies in the code, or in a string or what the code must print. */
export function examplePartIn(
  path: string,
  text: string,
  file: ParsedFile | undefined,
): (offset: number) => "code" | "expectation" | undefined {
  const spans = documentationIn(path, text, file).flatMap(({ examples }) => examples.map(({ span }) => span));
  return (offset) => {
    if (spans.length === 0) return undefined;
    const lines = text.slice(0, offset).split("\n");
    if (!spans.some(([start, end]) => start < lines.length && lines.length <= end)) return undefined;
    const isRust = file?.language === "rust";
    const code = isRust ? lines.at(-1) : /^\s*(?:\w?"""|\w?''')?(?:>>>|\.\.\.) (.*)/.exec(lines.at(-1)!)?.[1];
    const outside = code?.replace(/\\./g, "").replace(isRust ? /"[^"]*"/g : /"[^"]*"|'[^']*'/g, "");
    return outside === undefined || (isRust ? /"/ : /["']/).test(outside) ? "expectation" : "code";
  };
}
