import xterm from "@xterm/headless";
import { render } from "ink";
import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { PassThrough } from "node:stream";
import { createElement } from "react";
import stringWidth from "string-width";
import { InterruptedError } from "../../src/core/errors.ts";
import { App } from "../../tui/app.tsx";
import { Display } from "../../tui/display.ts";
import { Names } from "../../tui/names.ts";

export const FILES = ["README.md", "docs/price list.md", "shop/cart.py", "shop/tax.py", "tests/test_cart.py"];

const DEFINITIONS = [{ text: "Cart.total", definedIn: "shop/cart.py" }, { text: "property", definedIn: "shop/tax.py" }];
const NAMES = new Names();
await NAMES.load([FILES.map((text) => ({ text })), DEFINITIONS]);
const CODES = {
  enter: "\r",
  tab: "\t",
  esc: "\x1b",
  backspace: "\x7f",
  delete: "\x1b[3~",
  home: "\x1b[H",
  up: "\x1b[A",
  down: "\x1b[B",
};

function codeOf(key) {
  if (key.startsWith("ctrl+")) return String.fromCharCode(key.charCodeAt(5) - 96);
  return CODES[key] ?? key.replace("alt+", "\x1b");
}

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** The app, drawn by Ink into an emulated terminal. It doubles as the `Asker` of a run's questions. */
export function stage({ columns = 80, rows = 24, colour = true } = {}) {
  const display = new Display();
  const stopping = new AbortController();
  const emulator = new xterm.Terminal({ cols: columns, rows, convertEol: true, allowProposedApi: true });
  const writes = [];
  const stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {} });
  const write = (text, done) => (writes.push(text), emulator.write(text, done));
  const stdout = Object.assign(new EventEmitter(), { isTTY: true, columns, rows, write });
  const app = createElement(App, { display, window: { columns, rows, colour } });
  const ink = render(app, { stdin, stdout, interactive: true, patchConsole: false });
  const drawn = async () => {
    // A box that had to shrink is drawn a second time.
    for (let seen; seen !== (seen = writes.filter(Boolean).length);) await pause(1).then(ink.waitUntilRenderFlush);
    return emulator.buffer.active;
  };
  const screen = async () => {
    const buffer = await drawn();
    const frames = writes.filter((text) => text.includes("\n") && text.endsWith("\x1b[?25h"));
    assert.deepEqual(frames.filter((frame) => frame.split("\n").length > rows), []);
    const lines = Array.from({ length: buffer.length }, (_, y) => buffer.getLine(y).translateToString().trimEnd());
    assert.deepEqual(lines.filter((line) => stringWidth(line) >= columns), []);
    return lines.join("\n").trimEnd();
  };
  const type = async (text) => {
    await drawn();
    stdin.write(text);
    // Ink waits to see whether a lone Esc starts a sequence.
    await pause(1).then(() => text === CODES.esc && pause(30));
  };
  return {
    display,
    screen,
    type,
    written: () => writes.join(""),
    signal: stopping.signal,
    stop: () => stopping.abort(new InterruptedError()),
    names: NAMES,
    caret: () => drawn().then(({ cursorX, cursorY }) => ({ x: cursorX, y: cursorY })),
    paste: (text) => type(`\x1b[200~${text}\x1b[201~`),
    async press(...keys) {
      for (const key of keys) await type(codeOf(key));
    },
    async shows(text) {
      for (const deadline = Date.now() + 60_000; !(await screen()).includes(text);) {
        assert.ok(Date.now() < deadline, `Waited in vain for ${text}, after:\n${await screen()}`);
      }
    },
    async [Symbol.asyncDispose]() {
      await drawn();
      ink.unmount();
      await ink.waitUntilExit();
      emulator.dispose();
    },
  };
}

/** Compares with a file in snapshots/. `UPDATE_SNAPSHOTS=1` writes it anew, for review in the diff. */
export function assertSnapshot(name, text) {
  const file = new URL(`./snapshots/${name}.txt`, import.meta.url);
  if (Deno.env.get("UPDATE_SNAPSHOTS")) Deno.writeTextFileSync(file, text);
  assert.equal(text, Deno.readTextFileSync(file).replaceAll("\r\n", "\n"));
}
