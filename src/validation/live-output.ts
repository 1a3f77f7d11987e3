import { cutMiddle } from "../exec/lines.ts";

const INTERVAL_MS = 200;
const MAX_LINES = 20;
const MAX_LINE_CHARS = 200;

/** Passes on a running check's newest lines a few times a second, however fast they come. */
export class LiveOutput implements Disposable {
  #lines: string[] = [];
  #timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly show: (text: string) => void) {}

  add(line: string): void {
    if (this.#lines.push(line) > MAX_LINES) this.#lines.shift();
    this.#timer ??= setTimeout(() => this.#flush(), INTERVAL_MS);
  }

  [Symbol.dispose](): void {
    this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const text = this.#lines.splice(0).map((line) => `${cutMiddle(line, MAX_LINE_CHARS)}\n`).join("");
    if (text) this.show(text);
  }
}
