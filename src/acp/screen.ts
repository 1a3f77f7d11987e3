import type { Screen } from "../present/screen.ts";
import { FLAGS } from "./flags.ts";

export const screen: Screen = {
  examples: [
    "cra acp -c    # as an editor's settings name it, after `cra init`",
    "cra acp -c --model qwen3:8b --base-url http://localhost:11434",
  ],
  form: FLAGS,

  async run(opening, signal, flags): Promise<void> {
    if (opening.stdio.stdinIsTerminal) {
      opening.stdio.err.print(["Waiting for an editor on standard input and output. Ctrl-D ends it."]);
    }
    await (await import("./server.ts")).serve(opening, flags, signal);
  },
};
