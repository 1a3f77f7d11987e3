// Standard output as Ink sees it, with the corrections that keep a resized window free of old frames.
// deno-lint-ignore-file no-control-regex
import { EventEmitter } from "node:events";
import stringWidth from "string-width";
import { type Channel, windowSize } from "../../src/present/stdio.ts";

const SHOW_CURSOR = "\x1b[?25h";
const ERASE_DOWN = "\x1b[J";
const WRAPPING_OFF = "\x1b[?7l";
const WRAPPING_ON = "\x1b[?7h";
/** From the top left corner, tmux takes a plain one for `clear`, and keeps a copy of the screen in the scrollback. */
const ERASE_DOWN_IN_TWO = `\x1b[2K\x1b[2G${ERASE_DOWN}\r`;
/** Ink ends each frame with the way from below it to the cursor's place. */
const CURSOR_PLACEMENT = /(?:\x1b\[(\d+)A)?\x1b\[(\d+)G\x1b\[\?25h$/;
const ERASING_FROM_BELOW = /\x1b\[(\d+)B\x1b\[1G((?:\x1b\[2K\x1b\[1A)*)\x1b\[2K\x1b\[G/;

interface Frame {
  readonly lines: readonly string[];
  readonly x: number;
  readonly y: number;
}

const NO_FRAME: Frame = { lines: [], x: 0, y: 0 };

/** Writes are whole and synchronous, and are dropped once the terminal has closed. */
export class Output extends EventEmitter {
  readonly isTTY = true;
  columns = 80;
  rows = 24;
  #frame = NO_FRAME;
  /** Goes out with the first lines, so that the screen is never empty. */
  #erasePreview: string;

  constructor(private readonly channel: Channel, previewRows: number) {
    super();
    this.#erasePreview = `${up(previewRows - 1)}\r${ERASE_DOWN}`;
    this.measure();
  }

  write(text: string, done?: () => void): boolean {
    // A resize's signal may still be on its way.
    this.measure();
    const hasLines = text.includes("\n");
    const [placement, rowsUp = 0, column] = CURSOR_PLACEMENT.exec(text) ?? [];
    if (placement) {
      const lines = hasLines ? text.split("\n").slice(0, -1) : this.#frame.lines;
      this.#frame = { lines, x: Number(column) - 1, y: lines.length - Number(rowsUp) };
    } else if (hasLines) this.#frame = NO_FRAME;
    // Ink shows the cursor wherever it is put, but in the first column it only waits.
    const shown = erasingFromTop(column === "1" ? text.replace(SHOW_CURSOR, "") : text);
    // A window narrows before its signal comes, and a line that wrapped meanwhile would stay behind for good.
    const codes = hasLines ? WRAPPING_OFF + this.#erasePreview + shown + WRAPPING_ON : shown;
    if (hasLines) this.#erasePreview = "";
    this.channel.draw(codes.replaceAll(ERASE_DOWN, ERASE_DOWN_IN_TWO));
    done?.();
    return true;
  }

  /** Emits `measured` if the window has a new size. */
  readonly measure = (): void => {
    const { columns, rows } = windowSize() ?? this;
    if (columns === this.columns && rows === this.rows) return;
    // Ink erases from where it believes the frame's top to be.
    if (columns < this.columns) this.channel.draw(up(cursorDrift(this.#frame, columns)));
    [this.columns, this.rows] = [columns, rows];
    queueMicrotask(() => this.emit("measured"));
  };
}

function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : "";
}

/**
 * Ink erases a frame by going down to its end and then up line by line. A window that has just lost rows stops the way
 * down early, and the way up would then run into finished lines.
 */
function erasingFromTop(codes: string): string {
  return codes.replace(
    ERASING_FROM_BELOW,
    (_, down: string, steps: string) => `${up(steps.split("A").length - 1 - Number(down))}\r${ERASE_DOWN}`,
  );
}

/** How many rows further from the frame's top the cursor is, once the terminal has rewrapped it to fewer columns. */
function cursorDrift({ lines, x, y }: Frame, columns: number): number {
  const growth = (width: number): number => Math.max(0, Math.ceil(width / columns) - 1);
  const growths = lines.map((line) => growth(stringWidth(line)));
  const outer = (name: string): string => Deno.env.get("TMUX") ? "" : Deno.env.get(name) ?? "";
  // xterm itself and the Linux console cut long lines instead.
  if (outer("XTERM_VERSION") || outer("TERM") === "linux") return 0;
  if (/^(vscode|Hyper|Tabby)$/.test(outer("TERM_PROGRAM"))) {
    // xterm.js works upwards, moves the cursor down for every line that grows, and skips a line that the cursor is then on.
    return growths.reduceRight((drift, rows, row) => drift + (row === y + drift ? 0 : rows), 0);
  }
  return growths.slice(0, y).reduce((drift, rows) => drift + rows, growth(x + 1));
}
