// What the languages with braces have in common.
import type { Node } from "web-tree-sitter";
import { field } from "../../../languages/syntax/syntax.ts";
import { at, before, inBraces, isComment, isField, isSlot, partsOf, type Slot, type Witness } from "../slots.ts";

export interface BraceGrammar {
  /** Statements between braces. */
  readonly blocks: ReadonlySet<string>;
  /** A label, a colon and statements. */
  readonly cases: ReadonlySet<string>;
  readonly neverFallsThrough?: boolean;
  /** Functions and clauses, whose head has run once their body is entered. */
  readonly heads: ReadonlySet<string>;
  /** Statements whose body may lack braces. */
  readonly controls: ReadonlySet<string>;
  /** A statement that can have no probe before it. */
  readonly staysFirst?: (statement: Node) => boolean;
  /** The slot before a statement in a list, where that is not the usual one. */
  readonly before?: (statement: Node) => Witness | undefined;
  /** The slot in a function's body that is not a block. */
  readonly expressionBody?: (body: Node, owner: Node) => Witness;
}

export class Braces {
  constructor(private readonly grammar: BraceGrammar) {}

  witness(node: Node, from?: Node): Witness | undefined {
    const { blocks, cases, heads, controls } = this.grammar;
    const { parent, type } = node;
    if (from && blocks.has(type)) return this.entry(node);
    if (from && cases.has(type)) return this.#caseEntry(node);
    const entry = from && heads.has(type) ? this.headEntry(node) : undefined;
    if (entry) return entry;
    if (type === "else" && node.nextNamedSibling) return this.#branch(this.#nextPart(node)!);
    if (!parent || !node.isNamed || cases.has(type)) return undefined;
    const isListed = blocks.has(parent.type) || parent.type === "statement_list" ||
      (cases.has(parent.type) && this.#afterColon(parent).some(({ id }) => id === node.id));
    if (isListed) return this.grammar.staysFirst?.(node) || type === "statement_list" ? undefined : this.#before(node);
    const isBody = parent.type === "else_clause" ||
      (controls.has(parent.type) && isField(node, "body", "consequence", "alternative"));
    return isBody && !type.endsWith("_clause") ? this.#branch(node) : undefined;
  }

  entry(block: Node): Witness {
    const statements = partsOf(block).flatMap((node) => node.type === "statement_list" ? partsOf(node) : [node]);
    // The braces of a switch say nothing of any one case.
    if (block.parent?.type === "switch_statement") return this.witness(block.parent) ?? "unknown";
    const first = statements.find((node) => !this.grammar.staysFirst?.(node));
    if (first) return this.#before(first);
    return at(
      (statements.at(-1) ?? block.firstChild!).endIndex,
      (probe) => `${statements.length ? ";" : ""} ${probe}; `,
    );
  }

  /** Nothing for a head without a body, which only declares. */
  headEntry(head: Node): Witness | undefined {
    const { blocks, expressionBody } = this.grammar;
    const body = field(head, "body") ?? partsOf(head).find(({ type }) => blocks.has(type));
    if (!body) return undefined;
    return blocks.has(body.type) ? this.entry(body) : expressionBody?.(body, head) ?? "unknown";
  }

  /** The entries of a file's functions. */
  entries(root: Node, types: string[], isSealed: (node: Node) => unknown = () => false): Slot[] {
    const isOpen = (node: Node | null): boolean => !node || (!node.isError && !isSealed(node) && isOpen(node.parent));
    return root.descendantsOfType(types).filter(isOpen).map((node) => this.headEntry(node)).filter(isSlot);
  }

  #before(statement: Node): Witness {
    return this.grammar.before?.(statement) ?? before(statement);
  }

  #branch(body: Node): Witness {
    return this.grammar.blocks.has(body.type) ? this.entry(body) : inBraces(body);
  }

  #nextPart(node: Node): Node | null {
    const next = node.nextNamedSibling;
    return next && isComment(next) ? this.#nextPart(next) : next;
  }

  #colon(label: Node): Node | undefined {
    return label.children.findLast(({ type }) => type === ":");
  }

  #afterColon(label: Node): Node[] {
    const colon = this.#colon(label);
    return partsOf(label).filter(({ startIndex }) => colon && startIndex >= colon.endIndex)
      .flatMap((node) => node.type === "statement_list" ? partsOf(node) : [node]);
  }

  /** A label without statements shares those of the next, as a probe between them would be a fall-through. */
  #caseEntry(label: Node): Witness {
    const [first] = this.#afterColon(label);
    if (first) return this.grammar.blocks.has(first.type) ? this.entry(first) : this.#before(first);
    if (this.grammar.neverFallsThrough) return at(this.#colon(label)!.endIndex, (probe) => ` ${probe};`);
    const next = this.#nextPart(label);
    return next ? this.#caseEntry(next) : "unknown";
  }
}
