// Puts a display on the real terminal, and gives the terminal back as it was.
import process from "node:process";
import type { Channel } from "../src/present/stdio.ts";
import type { MountedApp, Picture } from "./app.tsx";
import { Display, type Frame } from "./display.ts";
import { ERASE_DOWN, Output, up } from "./output.ts";
import { paint } from "./styled.ts";

/** Ink ends the process on these at once unless Node sees another listener, and the work has to tidy up first. */
const STOP_SIGNALS = Deno.build.os === "windows" ? ["SIGINT"] : ["SIGINT", "SIGTERM", "SIGHUP"];

export class Terminal implements AsyncDisposable {
  readonly display: Display;
  readonly #channel: Channel;
  readonly #output: Output;
  #scrollback: string[] = [];
  #due: ReturnType<typeof setTimeout> | undefined;
  #mounting: Promise<void> | undefined;
  #app: MountedApp | undefined;

  constructor(channel: Channel) {
    this.#channel = channel;
    const output = this.#output = new Output(channel);
    this.display = new Display(() => ({ columns: output.columns, rows: output.rows, colour: channel.colour }));
    this.display.onChange = () => this.#due ??= setTimeout(() => this.#draw());
  }

  /** Settles when Ink has the screen. Until then the environment is not the user's, so no test may start. */
  mounted(): Promise<void> {
    return this.#mounting ??= this.#mount();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.display.onChange = ignore;
    clearTimeout(this.#due);
    await this.mounted();
    process.stdout.off("resize", this.#resize);
    this.#app!.show(this.#picture({ lines: [] }));
    this.#output.frame = undefined;
    await this.#app!.unmount();
    for (const signal of STOP_SIGNALS) process.off(signal, ignore);
  }

  #draw(): void {
    clearTimeout(this.#due);
    this.#due = undefined;
    if (!this.#app) return void this.mounted();
    // Asked before every frame, since a resize's signal may still be on its way.
    this.#output.followSize();
    this.#app.show(this.#picture(this.display.frame()));
  }

  readonly #resize = (): void => this.#draw();

  /** Ink takes as long to load as all the rest, so the first frame does not wait for it. Keys pressed meanwhile keep. */
  async #mount(): Promise<void> {
    const { scrollback, lines, caret = { x: 0, y: 0 } } = this.#picture(this.display.frame());
    const text = [...scrollback.splice(0), ...lines].map((line) => `${line}\n`).join("");
    this.#channel.draw(`${text}${up(lines.length - caret.y)}\x1b[${caret.x + 1}G`);
    setRaw(true);
    const { mountApp } = await loadInk().finally(() => setRaw(false));
    for (const signal of STOP_SIGNALS) process.on(signal, ignore);
    // A terminal that has closed fails every read.
    process.stdin.on("error", ignore);
    process.stdout.on("resize", this.#resize);
    this.#output.followSize();
    this.#output.write(`${up(caret.y)}\r${ERASE_DOWN}`);
    this.#app = mountApp(this.#output, this.#picture(this.display.frame()), (input) => this.display.press(input));
  }

  #picture(frame: Frame): Picture {
    const { colour } = this.#channel;
    const finished = this.display.takeFinished().map((line) => paint(line, colour));
    if (finished.length > 0) this.#scrollback = [...this.#scrollback, finished.join("\n")];
    this.#output.frame = frame;
    return { scrollback: this.#scrollback, lines: frame.lines.map((line) => paint(line, colour)), caret: frame.caret };
  }
}

function ignore(): void {}

function setRaw(raw: boolean): void {
  try {
    Deno.stdin.setRaw(raw);
  } catch {
    // The terminal has closed, and its signal ends the work.
  }
}

/** React and Ink choose their debugging builds by these variables. They are put back, since the user's tests inherit them. */
async function loadInk(): Promise<typeof import("./app.tsx")> {
  const wanted = { NODE_ENV: "production", DEV: "false" };
  const before = Object.keys(wanted).map((name) => [name, Deno.env.get(name)] as const);
  for (const [name, value] of Object.entries(wanted)) Deno.env.set(name, value);
  try {
    return await import("./app.tsx");
  } finally {
    for (const [name, value] of before) value === undefined ? Deno.env.delete(name) : Deno.env.set(name, value);
  }
}
