// The places that can take a probe, and what a language has to say about them.
import type { Node } from "web-tree-sitter";
import type { Channel } from "./marks.ts";

/** A stretch of text, and what to put around it so that a probe fires just before it runs. */
export interface Slot {
  readonly start: number;
  readonly end: number;
  readonly open: (probe: string) => string;
  readonly close: string;
  /** How many characters `open` replaces. */
  readonly replaces?: number;
}

/**
 * What shows that code ran: a probe; the loading of its file; for a declaration, which may do its work without that
 * (a type, an inlined constant), anything in its file running; or nothing.
 */
export type Witness = Slot | "loaded" | "declared" | "unknown";

export interface Dialect {
  /**
   * Is asked about a token and then each node around it, until it answers. `from` is the child that holds the token,
   * and is absent where the node as a whole is meant.
   */
  witness(node: Node, from?: Node): Witness | undefined;
  /** Overrules `witness` for all that lies in a node. The outermost answer counts. */
  sealed?(node: Node): Witness | undefined;
  /** Beyond comments, what never runs. */
  isProse?(node: Node): boolean;
  /** The slots of which one fires if the file is loaded or, where loading runs nothing, if any of it is used. */
  loading(root: Node): Slot[];
  /** The code of a probe, without a semicolon. It acts once, and after that costs a lookup. */
  probe(id: number, channel: Channel): string;
  /** Adds what `count` probes need, such that the compiler's line numbers stay. */
  support?(text: string, channel: Channel, count: number, path: string): string;
  /** Hides what the grammar cannot read, keeping all offsets. */
  prepare?(text: string): string;
}

export function kinds(names: string): ReadonlySet<string> {
  return new Set(names.split(/\s+/));
}

export function around(node: Node, open: Slot["open"], close: string): Slot {
  return { start: node.startIndex, end: node.endIndex, open, close };
}

export function at(offset: number, open: Slot["open"]): Slot {
  return { start: offset, end: offset, open, close: "" };
}

export function before(statement: Node): Slot {
  return around(statement, (probe) => `${probe}; `, "");
}

export function inBraces(statement: Node): Slot {
  return around(statement, (probe) => `{ ${probe}; `, " }");
}

export function isComment(node: Node): boolean {
  return node.type.endsWith("comment");
}

/** The named children, without comments. */
export function partsOf(node: Node | null | undefined): Node[] {
  return node?.namedChildren.filter((child) => !isComment(child)) ?? [];
}

export function isField(node: Node, ...names: string[]): boolean {
  return names.some((name) => node.parent?.childrenForFieldName(name).some(({ id }) => id === node.id));
}

/** Whether a part of an expression has a line of its own, which may then be skipped while the rest runs. */
export function startsLaterLine(node: Node): boolean {
  return node.startPosition.row > node.parent!.startPosition.row;
}

export function isSlot(witness: Witness | undefined): witness is Slot {
  return typeof witness === "object";
}
