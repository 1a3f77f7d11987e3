// A fix nearly always lies in code that the failing test runs. `scripts/hints/execution.ts` fits the weights.
import { hashOfKey } from "../../knowledge/content.ts";
import { KnowledgeBase } from "../../knowledge/knowledge-base.ts";
import type { SourceFile } from "../../knowledge/source-file.ts";
import { languageOf } from "../../languages/registry.ts";
import { isFunction } from "../../languages/types.ts";
import { kindOf } from "../evidence/file-kinds.ts";
import type { Repository } from "../evidence/repository.ts";
import type { Piece, Signals } from "../evidence/types.ts";
import type { CodePlace, ExecutedFile } from "../types.ts";
import fitted from "./execution-weights.json" with { type: "json" };
import type { Hints } from "./types.ts";

export const EXECUTION_WEIGHTS: Readonly<Signals> = fitted;

const MAX_CANDIDATES = 30;

/** Where all the source can be shown, a trace is not worth its test runs. */
export async function sourceExceeds(repo: string, tokens: number): Promise<boolean> {
  using knowledge = await KnowledgeBase.open(repo);
  const sources = (await knowledge.files()).filter(({ path }) => kindOf(path) === "source");
  return sources.reduce((sum, file) => sum + file.tokens, 0) > tokens;
}

export function executionHints(executed: readonly ExecutedFile[], repository: Repository): Hints {
  const trace = new Trace(executed, repository);
  const size = (places: readonly CodePlace[] = []): number => places.length;
  const ran = trace.ran.toSorted((a, b) => size(b.distinct) - size(a.distinct) || size(b.places) - size(a.places));
  return {
    paths: ran.slice(0, MAX_CANDIDATES).map(({ path }) => path),
    ofFile: (path) => offsetOf(trace.ofFile(path)),
    ofPieces(source, pieces, { candidates }): number[] {
      const offsets = trace.ofPieces(source, pieces).map((signals) => offsetOf(signals));
      // A task may ask for more than its tests run, so a file that it names loses nothing.
      const isNamed = candidates.some(({ path, signals }) => path === source.path && signals.pathNamed >= 1);
      const best = offsets.reduce((a, b) => Math.max(a, b), -Infinity);
      return isNamed && best < 0 ? offsets.map((offset) => offset - best) : offsets;
    },
    reasonsFor(path): string[] {
      const { fileRan, fileDistinct } = trace.ofFile(path);
      if (fileDistinct) return ["the failing tests run code in it that passing ones do not"];
      return fileRan ? ["the failing tests run code in it"] : [];
    },
  };
}

export function offsetOf(signals: Signals, weights: Readonly<Signals> = EXECUTION_WEIGHTS): number {
  return Object.entries(signals).reduce((sum, [signal, value]) => sum + value * (weights[signal] ?? 0), 0);
}

/** Its signals are empty where a trace says nothing: of tests, of documents, and of other languages. */
export class Trace {
  /** The source files in which something ran. */
  readonly ran: readonly ExecutedFile[];
  readonly #loaded: ReadonlyMap<string, ExecutedFile>;
  readonly #languages: ReadonlySet<string>;

  constructor(executed: readonly ExecutedFile[], private readonly repository: Repository) {
    const sources = executed.filter(({ path }) => this.#isSource(path));
    this.ran = sources.filter(({ places }) => places.length > 0);
    this.#loaded = new Map(sources.map((file) => [file.path, file]));
    // Where no source ran, the tests use a built copy of it, or stop before they reach it.
    this.#languages = new Set(this.ran.map(({ path }) => languageOf(path)));
  }

  ofFile(path: string): Signals {
    if (!this.#isSource(path) || !this.#languages.has(languageOf(path))) return {};
    const file = this.#loaded.get(path);
    return {
      watched: 1,
      fileLoaded: Number(file !== undefined),
      fileRan: Number(Boolean(file?.places.length)),
      fileDistinct: Number(Boolean(file?.distinct?.length)),
    };
  }

  ofPieces(source: SourceFile, pieces: readonly Piece[]): Signals[] {
    const { path, hash, definitions } = source;
    const [ofFile, file] = [this.ofFile(path), this.#loaded.get(path)];
    const { files, positions } = this.repository;
    // The lines of a file that was edited since have moved.
    if (!file || !ofFile.watched || hash !== hashOfKey(files[positions.get(path)!].key)) {
      return pieces.map(() => ofFile);
    }
    const [places, distinct] = [new Set(file.places), new Set(file.distinct)];
    return pieces.map(({ span: [start, end], definition }) => {
      const owner = definitions[definition];
      const holds = (some: ReadonlySet<CodePlace>): boolean =>
        some.has(owner?.name) || some.values().some((line) => typeof line === "number" && start <= line && line <= end);
      const hasRun = holds(places);
      return {
        ...ofFile,
        ran: Number(hasRun),
        distinct: Number(holds(distinct)),
        // A constant, an import or a class's head can matter without running in any test.
        passive: Number(!hasRun && !isFunction(owner)),
      };
    });
  }

  #isSource(path: string): boolean {
    return this.repository.isSource(this.repository.positions.get(path) ?? -1);
  }
}
