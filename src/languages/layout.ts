import { isLicence } from "./prose.ts";
import type { Remark } from "./source-file.ts";

/** Where a file's lines, comments and attributes lie. */
export class Layout {
  readonly #lineStarts: number[] = [0];
  readonly #byStart: Map<number, Remark> = new Map();
  readonly #byEnd: Map<number, Remark> = new Map();

  constructor(readonly text: string, remarks: readonly Remark[], private readonly commentMarks?: RegExp) {
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
    for (const remark of remarks) {
      this.#byStart.set(remark.start, remark);
      this.#byEnd.set(this.trimEnd(remark.end), remark);
    }
  }

  lineAt(offset: number): number {
    let [low, high] = [1, this.#lineStarts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#lineStarts[middle] <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  endOfLine(offset: number): number {
    return this.trimEnd(this.#lineStarts[this.lineAt(offset)] ?? this.text.length);
  }

  trimEnd(offset: number): number {
    while (offset > 0 && this.text.charCodeAt(offset - 1) <= 32) offset--;
    return offset;
  }

  /** The first offset from here on that is in no comment or attribute. */
  skipRemarks(offset: number): number {
    for (let remark; (remark = this.#byStart.get(offset));) offset = this.#skipSpace(remark.end);
    return offset;
  }

  codeEndBefore(offset: number): number {
    offset = this.trimEnd(offset);
    for (let remark; (remark = this.#byEnd.get(offset));) offset = this.trimEnd(remark.start);
    return offset;
  }

  /** The comments and attributes that belong to what starts at `offset`, in source order. */
  remarksAbove(offset: number): Remark[] {
    const found: Remark[] = [];
    for (let remark; (remark = this.#byEnd.get(this.trimEnd(offset))); offset = remark.start) {
      if (remark.isComment && (this.#linesBetween(remark, offset) > 1 || this.#isAboutFile(remark))) break;
      found.push(remark);
    }
    // A comment at the end of a line of code is about that line.
    while (found.length > 0 && !this.#startsLine(found.at(-1)!.start)) found.pop();
    found.reverse();
    const opensFile = found.length > 0 && this.trimEnd(found[0].start) === 0;
    return opensFile && isLicence(this.commentText(found)) ? this.#afterLicence(found) : found;
  }

  /** The runs of comments before the first code. */
  leadingBlocks(): Remark[][] {
    const blocks: Remark[][] = [];
    const opening = /^(#!\/.*\s*)?(<\?php|#pragma once|["']use strict["'];?)?/.exec(this.text)![0];
    for (let at = this.#skipSpace(opening.length), remark; (remark = this.#byStart.get(at));) {
      const previous = blocks.at(-1)?.at(-1);
      const continues = previous && this.#linesBetween(previous, at) <= 1 && !this.#isBlock(previous) &&
        this.#isAboutFile(previous) === this.#isAboutFile(remark);
      if (continues) blocks.at(-1)!.push(remark);
      else blocks.push([remark]);
      at = this.#skipSpace(remark.end);
    }
    return blocks;
  }

  commentText(remarks: readonly Remark[]): string {
    const text = remarks.filter(({ isComment }) => isComment)
      .map(({ start, end }) => this.text.slice(start, end).trimEnd()).join("\n");
    return this.commentMarks ? text.replace(this.commentMarks, "") : text;
  }

  #afterLicence(remarks: readonly Remark[]): Remark[] {
    const next = remarks.findIndex((remark, index) => !remark.isComment || (index > 0 && this.#isBlock(remark)));
    return next < 0 ? [] : remarks.slice(next);
  }

  #isBlock({ start }: Remark): boolean {
    return this.text.startsWith("/*", start);
  }

  #isAboutFile({ start }: Remark): boolean {
    return this.text.startsWith("#!", start) || this.text.startsWith("//!", start);
  }

  #linesBetween({ end }: Remark, offset: number): number {
    return this.lineAt(offset) - this.lineAt(this.trimEnd(end) - 1);
  }

  #startsLine(offset: number): boolean {
    return this.trimEnd(offset) <= this.#lineStarts[this.lineAt(offset) - 1];
  }

  #skipSpace(offset: number): number {
    while (this.text.charCodeAt(offset) <= 32) offset++;
    return offset;
  }
}
