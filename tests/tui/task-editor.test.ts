import assert from "node:assert/strict";
import { inputsOf } from "../../tui/keys.ts";
import { TaskEditor } from "../../tui/panels/task-editor.ts";
import { stage } from "./support.ts";

function editing(history = []) {
  const ui = stage();
  const editor = new TaskEditor({ names: ui.names, commands: { "plan TASK": "", undo: "" }, status: () => [] });
  editor.history = history;
  const open = () => ui.display.ask(ui.signal, (answer) => editor.open(answer));
  let answer = open();
  /** Presses Enter, and opens the editor again. */
  const submit = async () => {
    await ui.press("enter");
    const task = await answer;
    answer = open();
    return task;
  };
  return { ...ui, submit };
}

Deno.test("a paste keeps its lines and tabs, loses its colours, and submits nothing", async () => {
  const ui = editing();
  ui.paste("fix this:\r\n\tq = 1\r\x1b[31m한글\x1b[0m\r");
  ui.type("please");
  assert.equal((await ui.submit()).text, "fix this:\n\tq = 1\n한글\nplease");
});

Deno.test("keys that arrive together are told apart from an unmarked paste", () => {
  assert.deepEqual(inputsOf("a\t\x15\r", {}).map(({ key }) => key), ["a", "tab", "ctrl+u", "enter"]);
  assert.deepEqual(inputsOf("one\rtwo", {}), [{ text: "one\ntwo" }]);
});

Deno.test("the caret moves by character, word and line", async () => {
  const ui = editing();
  ui.paste("one two\nthree 👩‍💻");
  await ui.press("backspace", "4", "up", "ctrl+w", "2", "home", "delete", "O", "alt+f", "!", "down", "ctrl+k");
  assert.deepEqual(ui.display.frame().caret, { x: 6, y: 2 });
  assert.equal((await ui.submit()).text, "One! 2\nthre");
});

Deno.test("a long paste shows the rows around the caret", () => {
  const ui = editing();
  ui.paste(Array.from({ length: 5_000 }, (_, i) => `line ${i}`).join("\n"));
  assert.match(ui.screen(), /^↑ line 49\d\d\n[^]*line 4999\n/m);
});

Deno.test("history comes back newest first, and gives the draft back", async () => {
  const ui = editing(["older", "newer"]);
  ui.type("draft");
  await ui.press("up", "up", "up");
  assert.match(ui.screen(), /❯ older/);
  await ui.press("down", "down");
  assert.match(ui.screen(), /❯ draft/);
  await ui.press("esc");
  assert.match(ui.screen(), /What should change/);
  await ui.press("up");
  assert.equal((await ui.submit()).text, "draft");
});

Deno.test("@ completes files and definitions, and pins them", async () => {
  const ui = editing();
  ui.type("fix @Cart.tot\tby @pricel\t(see @shop/tax.py), not @property or me@shop/cart.py");
  assert.deepEqual({ ...await ui.submit(), typed: "" }, {
    typed: "",
    text: 'fix Cart.total by "docs/price list.md" (see shop/tax.py), not @property or me@shop/cart.py',
    files: ["docs/price list.md", "shop/tax.py"],
    symbols: ["Cart.total"],
  });
});

Deno.test("Enter runs a command from its menu, unless the command takes a task", async () => {
  const ui = editing();
  ui.type("/u");
  assert.equal((await ui.submit()).text, "/undo");
  ui.type("/p\r");
  ui.type("vouchers");
  assert.equal((await ui.submit()).text, "/plan vouchers");
});
