// Where the work stands: what a rebuilt window must still say once the steps themselves are gone.
import { some } from "../../../core/format.ts";
import { clip, fenced, paragraphs, section } from "../../../core/prompt-text.ts";
import { nameOfChange } from "../../../tools/changes-text.ts";
import type { Handled } from "../../../tools/toolbox.ts";
import type { FileChange } from "../../../workspace/file-change.ts";

interface Failure {
  /** What was run. Absent for the tests of the run itself. */
  readonly title?: string;
  readonly text: string;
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
    if (text) this.#failures.set("tests", { text });
  }

  /** A failure stands until a later one, or until what showed it succeeds. */
  note({ finding, title, status }: Handled, testCommand: string | undefined): void {
    if (!finding) return;
    const { source, failure } = finding;
    if (failure) return void this.#failures.set(source, { title, text: failure });
    if (status !== "done") return;
    if (title === `Bash ${testCommand}`) this.#failures.delete("tests");
    for (const [key, known] of this.#failures) if (known.title === title) this.#failures.delete(key);
  }

  text(scale: number): string {
    const room = (part: keyof typeof SHARES): number => Math.floor(this.promptTokens * SHARES[part] * scale);
    const names = some(this.#changes.map(nameOfChange), Math.ceil(MAX_NAMED_FILES * scale));
    const diff = clip(this.#patch.replace(DIFF_HEADER, ""), room("patch"));
    const failures = Array.from(this.#failures, ([source, { title, text }]) => {
      const shown = clip(text, this.#changes.length > 0 ? room(source) : room(source) + room("patch") / 2);
      return title ? section(`The latest failure of ${title}:`, shown) : shown;
    });
    return paragraphs(
      this.#changes.length > 0 && `You have changed ${names}:\n${diff && fenced(diff, "diff")}`,
      ...failures,
    );
  }
}
