// What is on the screen, apart from how it gets there: finished lines for the scrollback, and below them a live frame of
// the work in progress and the one panel that has the keys.
import { InterruptedError } from "../src/core/errors.ts";
import { type Binding, hintLines, type Input } from "./keys.ts";
import { caretColumn, clip, type Styled, wrap } from "./styled.ts";

/** The space that a view may fill. */
export interface Room {
  readonly columns: number;
  readonly rows: number;
  readonly colour: boolean;
}

export interface Panel {
  view(room: Room): readonly Styled[];
  /** The first binding of a key wins. */
  bindings(): readonly Binding[];
  /** Gets text that no binding took. */
  type?(text: string): void;
}

export interface Frame {
  readonly lines: readonly Styled[];
  readonly caret?: { readonly x: number; readonly y: number };
}

/** What is going on. A question hides its lines and takes its keys. */
export interface Work extends Pick<Panel, "view" | "bindings"> {
  /** Set off by an empty line, as a question is. */
  readonly apart?: true;
}

/** Slow enough to leave the processor to a model on the same machine. */
const REDRAW_MS = 120;

export class Display {
  /** Called when there is something new to draw. */
  onChange: () => void = () => {};
  /** Keys that work everywhere. */
  globalBindings: readonly Binding[] = [];
  readonly #terminal: () => Room;
  #finished: Styled[] = [];
  #endsInGap = false;
  #work: Work | undefined;
  #panel: Panel | undefined;
  #animations = 0;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(terminal: () => Room) {
    this.#terminal = terminal;
  }

  /** A row and a column short of the terminal's, since a frame that reaches an edge makes it scroll. */
  get room(): Room {
    const { columns, rows, colour } = this.#terminal();
    return { columns: Math.max(8, columns - 1), rows: Math.max(1, rows - 1), colour };
  }

  /** Adds lines to the scrollback, for good. */
  print(...lines: readonly Styled[]): void {
    this.printAll(lines);
  }

  printAll(lines: readonly Styled[]): void {
    const { columns } = this.room;
    for (const line of lines) {
      if (line !== "" || !this.#endsInGap) this.#finished.push(...wrap(line, columns));
      this.#endsInGap = line === "";
    }
    this.onChange();
  }

  /** The lines printed since the last call. */
  takeFinished(): Styled[] {
    return this.#finished.splice(0);
  }

  /** Shows `work` until the result is disposed of. */
  follow(work: Work): Disposable {
    const earlier = this.#work;
    const animation = this.animate();
    this.#work = work;
    this.onChange();
    return {
      [Symbol.dispose]: () => {
        this.#work = earlier;
        animation[Symbol.dispose]();
      },
    };
  }

  /** Redraws steadily, for spinners and streams, until the result is disposed of. */
  animate(): Disposable {
    if (this.#animations++ === 0) this.#timer = setInterval(() => this.onChange(), REDRAW_MS);
    return {
      [Symbol.dispose]: () => {
        if (--this.#animations === 0) clearInterval(this.#timer);
        this.onChange();
      },
    };
  }

  /** Gives a panel the keys until it answers. */
  async ask<T>(signal: AbortSignal, open: (answer: (value: T) => void) => Panel): Promise<T> {
    if (signal.aborted) throw new InterruptedError();
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const close = (): void => {
      if (this.#panel === panel) this.#panel = undefined;
    };
    const abort = (): void => reject(new InterruptedError());
    const panel = this.#panel = open((value) => (close(), resolve(value)));
    signal.addEventListener("abort", abort);
    this.onChange();
    try {
      return await promise;
    } finally {
      signal.removeEventListener("abort", abort);
      close();
      this.onChange();
    }
  }

  press({ key, text }: Input): void {
    const binding = this.#bindings().find(({ keys }) => key !== undefined && keys.includes(key));
    if (binding) binding.run();
    else if (text) this.#panel?.type?.(text);
    this.onChange();
  }

  /** Never taller or wider than its room, whatever a view returns. */
  frame(): Frame {
    const { room } = this;
    const shown = this.#panel ?? this.#work;
    if (!shown) return { lines: [] };
    const gap = (this.#panel || this.#work?.apart) && !this.#endsInGap ? [""] : [];
    const hints = hintLines(shown.bindings(), room.columns).slice(0, room.rows >> 2);
    const body = shown.view({ ...room, rows: Math.max(1, room.rows - hints.length - gap.length) });
    const all = [...gap, ...body, ...hints].map((line) => clip(line, room.columns));
    const columns = all.map(caretColumn);
    const caretRow = columns.findIndex((column) => column !== undefined);
    const first = Math.max(0, Math.min(all.length - room.rows, caretRow < 0 ? Infinity : caretRow));
    const lines = all.slice(first, first + room.rows);
    return caretRow < 0 ? { lines } : { lines, caret: { x: columns[caretRow]!, y: caretRow - first } };
  }

  #bindings(): readonly Binding[] {
    return [...this.globalBindings, ...(this.#panel ?? this.#work)?.bindings() ?? []];
  }
}
