import { cutMiddle, detached } from "../exec/lines.ts";

/** A line that is likely to say what went wrong. */
export const TELLING_LINE: RegExp =
  /^E {2}|^\s*not ok\b|[Aa]ssert|FAIL|ERROR|[Ee]rror\b|Exception\b|[Ff]ail(ed|ure)|panic|Traceback|[Ee]xpected|Interrupt/;

const HEAD_LINES = 40;
const TAIL_LINES = 120;
const [LINES_BEFORE, LINES_AFTER] = [3, 10];
const MAX_TELLING_LINES = 300;
const MAX_CHARS = 400;

/** Keeps, of any amount of output, its start, its end, and what surrounds each new kind of telling line. */
export class Excerpt {
  readonly #head = new Map<number, string>();
  readonly #telling = new Map<number, string>();
  readonly #recent: string[] = [];
  readonly #kinds = new Set<string>();
  #count = 0;
  #keepUntil = -1;

  add(line: string): void {
    const number = this.#count++;
    this.#recent[number % TAIL_LINES] = line;
    if (number < HEAD_LINES) this.#head.set(number, this.#recall(number));
    if (this.#telling.size >= MAX_TELLING_LINES) return;
    if (TELLING_LINE.test(line) && this.#isNewKind(line)) {
      for (let at = Math.max(0, number - LINES_BEFORE); at < number; at++) this.#telling.set(at, this.#recall(at));
      this.#keepUntil = number + LINES_AFTER;
    }
    if (number <= this.#keepUntil) this.#telling.set(number, this.#recall(number));
  }

  text(): string {
    return this.#render(new Map([...this.#head, ...this.#telling, ...this.#tail(TAIL_LINES)])).join("\n");
  }

  /** Only what looks like the failure, and the last words. */
  failure(): string[] {
    return this.#render(new Map([...this.#telling, ...this.#tail(this.#telling.size > 0 ? 5 : 25)]));
  }

  #isNewKind(line: string): boolean {
    const kind = line.slice(0, MAX_CHARS).replace(/\d+/g, "");
    if (this.#kinds.has(kind)) return false;
    this.#kinds.add(detached(kind));
    return true;
  }

  #recall(number: number): string {
    return detached(cutMiddle(this.#recent[number % TAIL_LINES], MAX_CHARS));
  }

  #tail(length: number): [number, string][] {
    const first = Math.max(0, this.#count - length);
    return Array.from({ length: this.#count - first }, (_, offset) => [first + offset, this.#recall(first + offset)]);
  }

  #render(kept: ReadonlyMap<number, string>): string[] {
    return [...kept].sort(([a], [b]) => a - b).flatMap(([number, line], index, all) => {
      const cut = number - (all[index - 1]?.[0] ?? -1) - 1;
      return cut > 0 ? [`[… ${cut} lines cut …]`, line] : [line];
    });
  }
}
