// Where the work stands: what a rebuilt window must still say once the steps themselves are gone.
import { bothEnds } from "../../../context/conversation.ts";
import { some } from "../../../core/format.ts";
import { clip, fenced, paragraphs, section } from "../../../core/prompt-text.ts";
import { nameOfChange } from "../../../tools/changes-text.ts";
import type { Handled } from "../../../tools/toolbox.ts";
import { TELLING_LINE } from "../../../validation/excerpt.ts";
import type { FileChange } from "../../../workspace/file-change.ts";

interface Failure {
  /** What was run. Absent for the tests of the run itself. */
  readonly title?: string;
  readonly text: string;
  /** The changes at the time. */
  readonly patch: string;
}

/** Of the prompt's budget. */
const SHARES = { patch: 0.12, tests: 0.1, command: 0.05 } as const;
const MAX_NAMED_FILES = 40;
const DIFF_HEADER = /^(diff --git|index |--- |new file mode|deleted file mode).*\n/gm;

export class Standing {
  readonly #failures = new Map<"tests" | "command", Failure>();
  #changes: readonly FileChange[] = [];
  #patch = "";

  constructor(private readonly promptTokens: number) {}

  get patch(): string {
    return this.#patch;
  }

  filesAre(changes: readonly FileChange[], patch: string): void {
    [this.#changes, this.#patch] = [changes, patch];
  }

  testsSaid(text: string): void {
    if (text) this.#failures.set("tests", { text, patch: this.#patch });
  }

  /** A failure stands until a later one, or until what showed it succeeds. */
  note({ finding, title, status, given }: Handled, testCommand: string | undefined): void {
    if (!finding) return;
    const { source, failure } = finding;
    if (failure) return void this.#failures.set(source, { title, text: failure, patch: this.#patch });
    if (status !== "done") return;
    if (String(given.command).trim() === testCommand?.trim()) this.#failures.delete("tests");
    for (const [key, known] of this.#failures) if (known.title === title) this.#failures.delete(key);
  }

  text(scale: number): string {
    const room = (part: keyof typeof SHARES): number => Math.floor(this.promptTokens * SHARES[part] * scale);
    const names = some(this.#changes.map(nameOfChange), Math.ceil(MAX_NAMED_FILES * scale));
    const diff = clip(this.#patch.replace(DIFF_HEADER, ""), room("patch"));
    const failures = Array.from(this.#failures, ([source, { title, text, patch }]) => {
      const tokens = this.#changes.length > 0 ? room(source) : room(source) + room("patch") / 2;
      const shown = source === "tests" ? clip(text, tokens) : bothEnds(fromError(text), tokens);
      const age = patch === this.#patch ? "" : ", from before your last edit";
      return title || age ? section(`The latest failure of ${title ?? "the tests"}${age}:`, shown) : shown;
    });
    return paragraphs(
      this.#changes.length > 0 && `You have changed ${names}:\n${diff && fenced(diff, "diff")}`,
      ...failures,
    );
  }
}

/** A command may print much before it fails. */
function fromError(output: string): string {
  const lines = output.split("\n");
  return lines.slice(Math.max(0, lines.findIndex((line) => TELLING_LINE.test(line)) - 1)).join("\n");
}
