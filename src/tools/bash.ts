import { some } from "../core/format.ts";
import { clip } from "../core/prompt-text.ts";
import { Refusal } from "../edits/refusal.ts";
import { nameOfChange } from "./changes-text.ts";
import type { Ran } from "./shell.ts";
import type { Answer, Tool } from "./tool.ts";
import type { WorkingCopy } from "./working-copy.ts";

/** For the lines after the output. */
const FRAME_TOKENS = 140;
const MAX_COMMAND_CHARS = 100_000;

export const bash: Tool<WorkingCopy, { command: string }> = {
  name: "Bash",
  description: "Run a shell command in the repository's top folder.",
  aliases: ["shell", "sh", "run", "exec", "run_command", "execute_bash", "execute_command", "run_shell_command"],
  parameters: { command: { type: "string", aliases: ["cmd", "script"] } },
  async run({ command }, copy): Promise<Answer> {
    if (command.trim() === "" || command.includes("\0") || command.length > MAX_COMMAND_CHARS) {
      throw new Refusal("Give a command, as plain text.");
    }
    const { changes, problem, ...ran } = await copy.execute(command);
    const { text, summary, failed, isOfTests } = report(ran, Math.max(copy.room - FRAME_TOKENS, copy.room / 2));
    const changed = changes.length > 0 && `It changed ${some(changes.map(nameOfChange), 8)}.`;
    // A denial is no bug to keep in view.
    const lesson = failed && !ran.denial && text.includes("\n") ? text : undefined;
    return {
      text: [text, ran.denial, changed, problem].filter(Boolean).join("\n"),
      summary: ran.denial && failed ? "denied by the sandbox" : summary,
      failed,
      finding: { source: isOfTests ? "tests" : "command", failure: lesson },
    };
  },
};

function report({ code, timeoutSeconds, output, runsTests }: Ran, room: number): Answer & { isOfTests?: true } {
  const tests = timeoutSeconds === undefined ? output.tests(code) : undefined;
  if (tests) {
    // The other commands in a list have their say too.
    const printed = runsTests ? "" : output.text(tests.failure ? room / 2 : room, false).trimEnd();
    const failure = printed && output.isWholeIn(room / 2) ? "" : clip(tests.failure, printed ? room / 2 : room);
    const text = [printed, `Tests: ${tests.counts}.`, failure].filter(Boolean).join("\n");
    return { text, summary: tests.counts, failed: tests.failure !== "", isOfTests: true };
  }
  const failed = code !== 0 || timeoutSeconds !== undefined;
  const summary = timeoutSeconds === undefined ? `exit code ${code}` : `stopped after ${timeoutSeconds} s`;
  const printed = output.text(room, failed).trimEnd();
  if (!printed) return { text: `No output, ${summary}.`, summary, failed };
  return { text: failed ? `${printed}\n[${summary}]` : printed, summary, failed };
}
