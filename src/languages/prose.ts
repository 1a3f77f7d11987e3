// Turns comments and declarations into short lines of text.
import { shorten } from "../core/prompt-text.ts";

const MAX_DOC = 400;
const MAX_SIGNATURE = 200;

export function isLicence(comment: string): boolean {
  return /copyright\s+(\(c\)|©|\d{4}|the\b|[A-Z]\w+ )|©|SPDX-|licensed (under|to)|@license|all rights reserved/i
    .test(comment) || /\b(MIT|BSD|Apache|GNU|public)[\w -]{0,20} licen[cs]e|\bLICENSE\b/.test(comment);
}

/** The first paragraph of a run of comments. */
export function commentSummary(comment: string): string {
  return firstParagraph(
    comment.slice(0, 4 * MAX_DOC)
      .replace(/\*+\/[ \t]*$/gm, "")
      .replace(/^[ \t]*(\/\*[*!]*|\/\/[/!]*|\*+|#+|=begin|=end)/gm, "")
      .replace(/<\/summary>|<p>/g, "\n\n")
      .replace(/<summary>|[@\\](brief|fileoverview|file|description)\b/g, "")
      .replace(TOOL_DIRECTIVE, ""),
  );
}

const TOOL_DIRECTIVE =
  /^[ \t]*(go:\w|\+build|eslint|@ts-|deno-|prettier-|-\*-|frozen_string_literal:|rubocop:|<reference|NOLINT).*/gm;

export function firstParagraph(text: string): string {
  const lines: string[] = [];
  for (const raw of text.slice(0, 4 * MAX_DOC).split("\n")) {
    const line = raw.trim();
    if (/^(@\w|:(param|returns?)\b|<param )/.test(line)) break;
    if (/[\p{L}\p{N}]/u.test(line)) lines.push(line);
    else if (lines.length > 0) break;
  }
  return shorten(lines.join(" "), MAX_DOC);
}

export function oneLine(code: string): string {
  const head = code.slice(0, 8 * MAX_SIGNATURE).trim();
  if (!head.includes("\n")) return shorten(head, MAX_SIGNATURE);
  return shorten(head.replace(/\s+/g, " ").replace(/\( /g, "(").replace(/,? \)/g, ")"), MAX_SIGNATURE);
}
