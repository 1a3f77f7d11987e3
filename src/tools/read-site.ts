// A site that is only read: the user's files, or a copy of them that nothing has changed yet.
import type { RunContext } from "../core/run-context.ts";
import type { KnowledgeBase } from "../knowledge/knowledge-base.ts";
import type { Span } from "../retrieval/types.ts";
import type { Site } from "./tool.ts";

export interface Ground {
  readonly run: RunContext;
  readonly root: string;
  /** Withheld ones too. */
  readonly paths: readonly string[];
  isWithheld(path: string): boolean;
  knowledge(): Promise<KnowledgeBase>;
}

export class ReadSite implements Site {
  readonly run: RunContext;
  root: string;
  room: number = 0;
  paths: readonly string[];
  changed: ReadonlySet<string> = new Set();
  readonly #shown = new Map<string, { spans: Span[]; lines: number }>();

  constructor(private readonly ground: Ground, readonly numbersLines: boolean = false) {
    this.run = ground.run;
    this.root = ground.root;
    this.paths = ground.paths.filter((path) => !ground.isWithheld(path));
  }

  /** The lines that `Read` has given, by path. */
  get shown(): ReadonlyMap<string, { readonly spans: readonly Span[] }> {
    return this.#shown;
  }

  isWithheld(path: string): boolean {
    return this.ground.isWithheld(path);
  }

  knowledge(): Promise<KnowledgeBase> {
    return this.ground.knowledge();
  }

  noteShown(path: string, span: Span, lines: number): void {
    const merged: [number, number][] = [];
    for (const [start, end] of [...this.#shown.get(path)?.spans ?? [], span].sort(([a], [b]) => a - b)) {
      const last = merged.at(-1);
      if (last && start <= last[1] + 1) last[1] = Math.max(last[1], end);
      else merged.push([start, end]);
    }
    this.#shown.set(path, {
      spans: merged,
      lines: Number.isFinite(lines) ? lines : this.#shown.get(path)?.lines ?? lines,
    });
  }

  protected wasReadWhole(path: string): boolean {
    const { spans = [], lines = 0 } = this.#shown.get(path) ?? {};
    return spans.some(([start, end]) => start === 1 && end >= lines);
  }
}
