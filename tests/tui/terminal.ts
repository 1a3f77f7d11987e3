// The real program in a pseudo-terminal, with an emulator on the other end to say what a user would see.
import xterm from "@xterm/headless";

export const [ENTER, ESC, UP, DOWN] = ["\r", "\x1b", "\x1b[A", "\x1b[B"];
export const [CTRL_C, CTRL_D, CTRL_X] = ["\x03", "\x04", "\x18"];

/** Wraps a process from `craInTerminal`. */
export function watching(process) {
  const emulator = new xterm.Terminal({ cols: 100, rows: 30, scrollback: 5_000, allowProposedApi: true });
  let fed = 0;
  let answeredAt = 0;
  const feed = () =>
    new Promise((resolve) => emulator.write(process.output().slice(fed, fed = process.output().length), resolve));
  /** The scrollback and the screen, with rewrapped rows joined again. */
  const text = () => {
    const { active } = emulator.buffer;
    const rows = Array.from({ length: active.length }, (_, y) => active.getLine(y));
    return rows.map((row) => (row.isWrapped ? "" : "\n") + row.translateToString(true)).join("").trimEnd();
  };
  const sees = async (pattern) => {
    await process.until(() => (feed(), pattern.test(text()))).catch(() => {
      throw new Error(`Waited in vain for ${pattern}, after:${text()}`);
    });
    return text();
  };
  return {
    sees,
    type: process.type,
    /** Waits for a question that was drawn since the last answer, and presses keys. */
    async answer(pattern, keys) {
      await sees({ test: (seen) => fed > answeredAt && pattern.test(seen), toString: () => String(pattern) });
      answeredAt = fed;
      await process.type(keys);
    },
    async resize(columns, rows) {
      // A terminal that knows synchronized output changes its size between two frames.
      const unfed = async () => (await feed(), !process.output().slice(0, fed).endsWith("\x1b[?2026l"));
      while (await unfed()) await process.until(() => process.output().length > fed);
      emulator.resize(columns, rows);
      await process.type(`\x1b[8;${rows};${columns}t`);
    },
    async finished() {
      const { code, stdout, stderr } = await process.finished;
      await feed();
      const { bracketedPasteMode, wraparoundMode } = emulator.modes;
      const cursorShown = stdout.lastIndexOf("\x1b[?25h") >= stdout.lastIndexOf("\x1b[?25l");
      const restored = stderr.includes("echo: on") && cursorShown && !bracketedPasteMode && wraparoundMode;
      return { code, raw: stdout, text: text(), restored };
    },
    async [Symbol.asyncDispose]() {
      await process.closeInput();
      await process.finished;
      await feed();
      emulator.dispose();
    },
  };
}
