// Puts a display on the real terminal, and gives the terminal back as it was.
import { render } from "ink";
import { EventEmitter } from "node:events";
import process from "node:process";
import type { ReactElement } from "react";
import type { Channel } from "../src/cli/screen.ts";
import { App } from "./app.tsx";
import { Display, type Frame } from "./display.ts";
import { paint, widthOf } from "./styled.ts";

const SHOW_CURSOR = "\x1b[?25h";
/** Ink ends the process on these at once unless Node sees another listener, and the work has to tidy up first. */
const STOP_SIGNALS = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];

export interface Terminal extends AsyncDisposable {
  readonly display: Display;
}

export function openTerminal(channel: Channel): Terminal {
  const { colour } = channel;
  const output = new Output(channel);
  const display = new Display(() => ({ columns: output.columns, rows: output.rows, colour }));
  let scrollback: string[] = [];
  let due: ReturnType<typeof setTimeout> | undefined;

  const app = (frame: Frame): ReactElement => {
    const finished = display.takeFinished().map((line) => paint(line, colour));
    if (finished.length > 0) scrollback = [...scrollback, finished.join("\n")];
    output.frame = frame;
    const lines = frame.lines.map((line) => paint(line, colour));
    return <App scrollback={scrollback} lines={lines} caret={frame.caret} onInput={(input) => display.press(input)} />;
  };
  const ignore = (): void => {};
  for (const signal of STOP_SIGNALS) process.on(signal, ignore);
  // A terminal that has closed fails every read.
  process.stdin.on("error", ignore);
  const ink = render(app({ lines: [] }), {
    stdout: output as unknown as NodeJS.WriteStream,
    interactive: true,
    exitOnCtrlC: false,
    patchConsole: false,
    maxFps: 60,
  });
  const draw = (): void => {
    clearTimeout(due);
    due = undefined;
    ink.rerender(app(display.frame()));
  };
  const resize = (): void => (output.resize(), draw());
  display.onChange = () => due ??= setTimeout(draw);
  process.stdout.on("resize", resize);

  return {
    display,
    async [Symbol.asyncDispose](): Promise<void> {
      display.onChange = ignore;
      clearTimeout(due);
      process.stdout.off("resize", resize);
      ink.rerender(app({ lines: [] }));
      output.frame = undefined;
      ink.unmount();
      await ink.waitUntilExit().catch(ignore);
      for (const signal of STOP_SIGNALS) process.off(signal, ignore);
    },
  };
}

/** Standard output as Ink sees it. Writes are whole and synchronous, and are dropped once the terminal has closed. */
class Output extends EventEmitter {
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
    this.#channel.draw(this.frame && !this.frame.caret ? text.replaceAll(SHOW_CURSOR, "") : text);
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
