// Our own lines, and the output of commands, in the Markdown that editors render.
import type { ToolCallContent } from "@agentclientprotocol/sdk";
import { fenced } from "../core/prompt-text.ts";
import { printable, type Text } from "../present/text.ts";

/** A span of code, which stays as it is, or a mark that would start emphasis, a link or a tag. */
const MARKUP = /`[^`\n]+`|[*<\\]|\](?=\()|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;

/** Each line is a paragraph, or an item of a list if it is indented. */
export function markdown(lines: readonly Text[]): string {
  const all = lines.flatMap((line) => inline(line).split("\n")).filter((line) => line.trim());
  const isItem = (line: string): boolean => /^\s/.test(line);
  return all.map((line, at) => {
    const gap = at === 0 ? "" : isItem(line) && isItem(all[at - 1]) ? "\n" : "\n\n";
    return gap + line.replace(/^\s+(- )?/, "- ");
  }).join("");
}

export function prose(...lines: readonly Text[]): ToolCallContent[] {
  return contentOf(markdown(lines));
}

export function verbatim(text: string, language?: string): ToolCallContent[] {
  return contentOf(text.trim() && fenced(printable(text), language));
}

function contentOf(text: string): ToolCallContent[] {
  return text ? [{ type: "content", content: { type: "text", text } }] : [];
}

function inline(text: Text): string {
  if (typeof text === "string") return printable(text.replace(MARKUP, (mark) => mark[0] === "`" ? mark : `\\${mark}`));
  if (!("style" in text)) return text.map(inline).join("");
  const inner = inline(text.text);
  const words = inner.trim();
  return text.style === "bold" && words ? inner.replace(words, () => `**${words}**`) : inner;
}
