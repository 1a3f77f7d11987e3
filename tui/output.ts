import { EventEmitter } from "node:events";
import type { Channel } from "../src/cli/screen.ts";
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
    const codes = shown.replaceAll(ERASE_DOWN, ERASE_DOWN_IN_TWO);
    // A window narrows before its signal comes, and a line that wrapped meanwhile would stay behind for good.
    this.#channel.draw(codes.includes("\n") ? `${WRAPPING_OFF}${codes}${WRAPPING_ON}` : codes);
    done?.();
    return true;
  }

  resize(): void {
    const before = this.columns;
    this.#measure();
    const { lines = [], caret } = this.frame ?? {};
    if (caret && this.columns < before && rewrapsOnResize()) {
      // Ink erases from where it believes the frame's top to be, and the lines above the caret have grown.
      const widths = [...lines.slice(0, caret.y).map(widthOf), caret.x + 1];
      const extra = widths.reduce((sum, width) => sum + Math.max(0, Math.ceil(width / this.columns) - 1), 0);
      if (extra > 0) this.#channel.draw(`\x1b[${extra}A`);
    }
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

/** Nearly every terminal does; xterm itself and the Linux console cut long lines instead. */
function rewrapsOnResize(): boolean {
  return !!Deno.env.get("TMUX") || !(Deno.env.get("XTERM_VERSION") || Deno.env.get("TERM") === "linux");
}
