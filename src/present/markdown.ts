// Markdown as styled text. The only module that knows marked.
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { escapeRegExp } from "../core/text.ts";
import { bold, cyan, dim, red, type Text } from "./text.ts";

/** A paragraph, a line of code or a table. As the source grows by whole lines, only its last block changes. */
export interface MarkdownBlock {
  /** The bullets and indentation beside it. */
  readonly lead: Text;
  readonly text: Text;
  readonly isCode?: boolean;
  /** The heading first. */
  readonly table?: readonly (readonly Text[])[];
}

export interface MarkdownOptions {
  /** Without it, code keeps its backticks and a heading its marks. */
  readonly colour: boolean;
  /** Citations to mark, as the text spells them. */
  readonly unverified?: readonly string[];
  highlight?(code: string, language: string): Text[];
}

const GAP: MarkdownBlock = { lead: "", text: "" };
const ENTITIES: Readonly<Record<string, string>> = { amp: "&", lt: "<", gt: ">", quot: '"', nbsp: " " };

export function markdownBlocks(source: string, options: MarkdownOptions): MarkdownBlock[] {
  return blocksOf(Lexer.lex(source), options, true);
}

function blocksOf(tokens: readonly Token[], options: MarkdownOptions, isSpaced: boolean): MarkdownBlock[] {
  const groups = tokens.map((token) => blockOf(token as MarkedToken, options)).filter((group) => group.length > 0);
  return groups.flatMap((group, at) => at > 0 && isSpaced ? [GAP, ...group] : group);
}

function blockOf(token: MarkedToken, options: MarkdownOptions): MarkdownBlock[] {
  const line = (text: Text): MarkdownBlock[] => [{ lead: "", text }];
  switch (token.type) {
    case "space":
    case "checkbox":
      return [];
    case "heading":
      return line(bold([options.colour ? "" : `${"#".repeat(token.depth)} `, inline(token.tokens, options)]));
    case "paragraph":
    case "text":
      return line(token.tokens ? inline(token.tokens, options) : token.text);
    case "code": {
      const [language] = /^[\w+#-]*/.exec(token.lang ?? "")!;
      const lines = options.highlight?.(token.text, language) ?? token.text.split("\n");
      return lines.map((text) => ({ lead: "  ", text, isCode: true }));
    }
    case "blockquote":
      return blocksOf(token.tokens, options, true).map((block) => ({ ...block, lead: [dim("│ "), block.lead] }));
    case "list":
      return token.items.flatMap((item, at) => itemOf(item, token.ordered ? `${+token.start + at}. ` : "• ", options));
    case "table": {
      const table = [token.header, ...token.rows].map((cells) => cells.map(({ tokens }) => inline(tokens, options)));
      return [{ lead: "", text: "", table }];
    }
    case "hr":
      return line(dim("───"));
    default:
      return line(token.raw.trimEnd());
  }
}

function itemOf({ tokens, task, checked }: Tokens.ListItem, bullet: string, options: MarkdownOptions): MarkdownBlock[] {
  const mark = task ? `${bullet}[${checked ? "x" : " "}] ` : bullet;
  const [first = GAP, ...rest] = blocksOf(tokens, options, false);
  const under = rest.map((block) => ({ ...block, lead: [" ".repeat(mark.length), block.lead] }));
  return [{ ...first, lead: [dim(mark), first.lead] }, ...under];
}

function inline(tokens: readonly Token[], options: MarkdownOptions): Text {
  return (tokens as MarkedToken[]).map((token, at): Text => {
    switch (token.type) {
      case "strong":
      case "em": {
        // In an answer about code, __init__ and a*b*c are no emphasis.
        const isCode = /^_\S+$/.test(token.raw) || /\w$/.test(tokens[at - 1]?.raw ?? "");
        return isCode ? marked(token.raw, options) : bold(inline(token.tokens, options));
      }
      case "codespan":
        return options.colour ? cyan(marked(token.text, options)) : ["`", marked(token.text, options), "`"];
      case "link":
      case "image": {
        const isBare = token.raw.replace(/^<|>$/g, "") === token.text || token.href === token.text;
        const target = isBare ? "" : dim([" (", marked(token.href, options), ")"]);
        return [inline(token.tokens, options), target];
      }
      case "br":
        return "\n";
      case "checkbox":
        return "";
      case "escape":
        return token.text;
      case "text":
        return marked(token.raw.replace(/&(amp|lt|gt|quot|nbsp);/g, (_, name) => ENTITIES[name]), options);
      default:
        return token.raw;
    }
  });
}

function marked(text: string, { unverified = [] }: MarkdownOptions): Text {
  if (unverified.length === 0) return text;
  const spellings = unverified.toSorted((a, b) => b.length - a.length).map(escapeRegExp).join("|");
  return text.split(new RegExp(`(?<![\\w/])(${spellings})(?![\\d–-]*\\d)`))
    .map((part, at) => at % 2 === 1 ? red(`${part} (unverified)`) : part);
}
