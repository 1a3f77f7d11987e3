import assert from "node:assert/strict";
import { InterruptedError } from "../../src/core/errors.ts";
import { Display } from "../../tui/display.ts";
import { inputsOf, pasted } from "../../tui/keys.ts";
import { Names } from "../../tui/names.ts";
import { paint, widthOf } from "../../tui/styled.ts";

export const FILES = ["README.md", "docs/price list.md", "shop/cart.py", "shop/tax.py", "tests/test_cart.py"];

/** A display with no terminal behind it. It doubles as the `Asker` of a run's questions. */
export function stage({ columns = 80, rows = 24, colour = true } = {}) {
  const display = new Display(() => ({ columns, rows, colour }));
  const stopping = new AbortController();
  const scrollback = [];
  const settle = () => new Promise((resolve) => setTimeout(resolve));
  const screen = () => {
    scrollback.push(...display.takeFinished());
    const { lines } = display.frame();
    assert.ok(lines.length < rows, `The frame has ${lines.length} rows of ${rows}.`);
    const all = [...scrollback, ...lines];
    assert.deepEqual(all.filter((line) => widthOf(line) >= columns), []);
    return all.map((line) => paint(line, false).trimEnd()).join("\n");
  };
  return {
    display,
    screen,
    signal: stopping.signal,
    stop: () => stopping.abort(new InterruptedError()),
    names: new Names(FILES, [{ text: "Cart.total", definedIn: "shop/cart.py" }, {
      text: "property",
      definedIn: "shop/tax.py",
    }]),
    async press(...keys) {
      for (const key of keys) {
        display.press(key.length === 1 ? { key, text: key } : { key });
        await settle();
      }
    },
    type: (text) => inputsOf(text, {}).forEach((input) => display.press(input)),
    paste: (text) => display.press(pasted(text)),
    async shows(text) {
      for (const deadline = Date.now() + 60_000; !screen().includes(text); await settle()) {
        assert.ok(Date.now() < deadline, `Waited in vain for ${text}, after:\n${screen()}`);
      }
    },
  };
}

/** Compares with a file in snapshots/. `UPDATE_SNAPSHOTS=1` writes it anew, for review in the diff. */
export function assertSnapshot(name, text) {
  const file = new URL(`./snapshots/${name}.txt`, import.meta.url);
  if (Deno.env.get("UPDATE_SNAPSHOTS")) Deno.writeTextFileSync(file, text);
  assert.equal(text, Deno.readTextFileSync(file).replaceAll("\r\n", "\n"));
}
