import assert from "node:assert/strict";
import { createElement } from "react";
import { TaskDraft } from "../../tui/panels/task-draft.ts";
import { TaskEditor } from "../../tui/panels/task-editor.tsx";
import { stage } from "./support.ts";

function editing(history = [], size = {}) {
  const ui = stage(size);
  const draft = new TaskDraft(ui.names, { "plan TASK": "", undo: "" });
  draft.update({ history });
  const open = () => ui.display.ask(ui.signal, (onAnswer) => createElement(TaskEditor, { draft, onAnswer }));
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
  await using ui = editing();
  await ui.paste("fix this:\r\n\tq = 1\r\x1b[31m한글\x1b[0m\r");
  await ui.type("please");
  assert.equal((await ui.submit()).text, "fix this:\n\tq = 1\n한글\nplease");
});

Deno.test("keys that arrive together are told apart from an unmarked paste", async () => {
  await using ui = editing();
  await ui.type("wrong\x15@READ\t\r");
  assert.equal((await ui.submit()).text, "README.md");
  await ui.type("one\rtwo");
  assert.equal((await ui.submit()).text, "one\ntwo");
});

Deno.test("the caret follows wrapped and wide text", async () => {
  await using ui = editing([], { columns: 14 });
  await ui.type("0123456789 漢字 fit");
  assert.match(await ui.screen(), /❯ 0123456789\n {2}漢字 fit\n/);
  await ui.press("alt+b");
  assert.deepEqual(await ui.caret(), { x: 7, y: 2 });
  await ui.press("alt+b");
  assert.deepEqual(await ui.caret(), { x: 2, y: 2 });
});

Deno.test("the caret moves by character, word and line", async () => {
  await using ui = editing();
  await ui.paste("one two\nthree 👩‍💻");
  await ui.press("backspace", "4", "up", "ctrl+w", "2", "home", "delete", "O", "alt+f", "!", "down", "ctrl+k");
  assert.deepEqual(await ui.caret(), { x: 6, y: 2 });
  assert.equal((await ui.submit()).text, "One! 2\nthre");
});

Deno.test("a long paste shows the rows around the caret", async () => {
  await using ui = editing();
  await ui.paste(Array.from({ length: 5_000 }, (_, i) => `line ${i}`).join("\n"));
  assert.match(await ui.screen(), /^↑ line 49\d\d\n[^]*line 4999\n/m);
  assert.deepEqual(await ui.caret(), { x: 11, y: 20 });
});

Deno.test("history comes back newest first, and gives the draft back", async () => {
  await using ui = editing(["older", "newer"]);
  await ui.type("draft");
  await ui.press("up", "up", "up");
  assert.match(await ui.screen(), /❯ older/);
  await ui.press("down", "down");
  assert.match(await ui.screen(), /❯ draft/);
  await ui.press("esc");
  assert.match(await ui.screen(), /What should change/);
  await ui.press("up");
  assert.equal((await ui.submit()).text, "draft");
});

Deno.test("@ completes files and definitions, and pins them", async () => {
  await using ui = editing();
  await ui.type("fix @Cart.tot\tby @pricel\t(see @shop/tax.py), not @property or me@shop/cart.py");
  assert.deepEqual({ ...await ui.submit(), typed: "" }, {
    typed: "",
    text: 'fix Cart.total by "docs/price list.md" (see shop/tax.py), not @property or me@shop/cart.py',
    files: ["docs/price list.md", "shop/tax.py"],
    symbols: ["Cart.total"],
  });
});

Deno.test("Enter runs a command from its menu, unless the command takes a task", async () => {
  await using ui = editing();
  await ui.type("/u");
  assert.equal((await ui.submit()).text, "/undo");
  await ui.type("/p\r");
  await ui.type("vouchers");
  assert.equal((await ui.submit()).text, "/plan vouchers");
});

Deno.test("the editor says whether Enter asks or solves, and Tab overrules that", async () => {
  await using ui = editing();
  await ui.type("Is the tax right?");
  assert.match(await ui.screen(), /── question[^]*enter ask · tab as a task/);
  await ui.press("alt+b", "tab", "!");
  assert.match(await ui.screen(), /❯ \/solve Is the tax right!\?\n── task/);
  await ui.press("tab");
  assert.equal((await ui.submit()).text, "/ask Is the tax right!?");
});

Deno.test("flags are completed before the text only, and a wrong one shows before it is sent", async () => {
  await using ui = editing();
  await ui.type("--max-st\tmany ");
  assert.match(await ui.screen(), /── task · --max-steps must be a whole number/);
  await ui.type("\x177 --dry\tmend --dry");
  assert.match(await ui.screen(), /── task · --max-steps --dry-run ─/);
  assert.equal((await ui.submit()).text, "--max-steps 7 --dry-run mend --dry");
});
