import { EventEmitter } from "node:events";
import type { Channel } from "../src/present/stdio.ts";
import type { Frame } from "./display.ts";
import { widthOf } from "./styled.ts";

const SHOW_CURSOR = "\x1b[?25h";
export const ERASE_DOWN = "\x1b[J";
/** From the top left corner, tmux takes a plain one for `clear`, and keeps a copy of the screen in the scrollback. */
const ERASE_DOWN_IN_TWO = `\x1b[2K\x1b[2G${ERASE_DOWN}\r`;
const WRAPPING_OFF = "\x1b[?7l";
const WRAPPING_ON = "\x1b[?7h";

/** Standard output as Ink sees it. Writes are whole and synchronous, and are dropped once the terminal has closed. */
export class Output extends EventEmitter {
  readonly isTTY = true;
  columns = 80;
  rows = 24;
  /** The frame on the screen. */
  frame: Frame | undefined;
  readonly #channel: Channel;

  constructor(channel: Channel) {
    super();
    this.#channel = channel;
    this.#measure();
  }

  write(text: string, done?: () => void): boolean {
    // Ink shows the cursor wherever it is put, even if it only waits there.
    const shown = this.frame && !this.frame.caret ? text.replaceAll(SHOW_CURSOR, "") : text;
    const codes = erasingFromTop(shown).replaceAll(ERASE_DOWN, ERASE_DOWN_IN_TWO);
    // A window narrows before its signal comes, and a line that wrapped meanwhile would stay behind for good.
    this.#channel.draw(codes.includes("\n") ? `${WRAPPING_OFF}${codes}${WRAPPING_ON}` : codes);
    done?.();
    return true;
  }

  /** Tells Ink if the window has a new size. */
  followSize(): void {
    const [before, rowsBefore] = [this.columns, this.rows];
    this.#measure();
    if (this.columns === before && this.rows === rowsBefore) return;
    // Ink erases from where it believes the frame's top to be.
    const drift = this.frame && this.columns < before ? cursorDrift(this.frame, this.columns) : 0;
    this.#channel.draw(up(drift));
    this.emit("resize");
  }

  #measure(): void {
    try {
      const { columns, rows } = Deno.consoleSize();
      if (columns > 0 && rows > 0) Object.assign(this, { columns, rows });
    } catch {
      // The last size stands.
    }
  }
}

/**
 * Ink erases a frame by going down to its end and then up line by line. A window that has just lost rows stops the way
 * down early, and the way up would then run into finished lines.
 */
function erasingFromTop(codes: string): string {
  return codes.replace(
    // deno-lint-ignore no-control-regex
    /\x1b\[(\d+)B\x1b\[1G((?:\x1b\[2K\x1b\[1A)*)\x1b\[2K\x1b\[G/,
    (_, down: string, steps: string) => {
      return `${up(steps.split("A").length - 1 - Number(down))}\r${ERASE_DOWN}`;
    },
  );
}

export function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : "";
}

/** How many rows further from the frame's top the cursor is, once the terminal has rewrapped it to fewer columns. */
function cursorDrift({ lines, caret = { x: 0, y: 0 } }: Frame, columns: number): number {
  const growth = (width: number): number => Math.max(0, Math.ceil(width / columns) - 1);
  const outer = (name: string): string => Deno.env.get("TMUX") ? "" : Deno.env.get(name) ?? "";
  // xterm itself and the Linux console cut long lines instead.
  if (outer("XTERM_VERSION") || outer("TERM") === "linux") return 0;
  if (/^(vscode|Hyper|Tabby)$/.test(outer("TERM_PROGRAM"))) {
    // xterm.js works upwards, moves the cursor down for every line that grows, and skips a line that the cursor is then on.
    return lines.reduceRight(
      (drift: number, line, y) => drift + (y === caret.y + drift ? 0 : growth(widthOf(line))),
      0,
    );
  }
  return lines.slice(0, caret.y).reduce((drift: number, line) => drift + growth(widthOf(line)), growth(caret.x + 1));
}
