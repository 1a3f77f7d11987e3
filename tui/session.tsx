// Bare `cra`: one conversation, with the index and the model kept warm.
import { namesInGit, namesInIndex } from "../src/app/contents.ts";
import { CONFIG_FILE, isComplete, serverAddresses } from "../src/app/first-run.ts";
import type { Thread } from "../src/app/thread.ts";
import { readMessage, splitCommand } from "../src/app/use-cases/message.ts";
import type { Settings } from "../src/config/settings.ts";
import { didYouMean } from "../src/config/suggest.ts";
import { InterruptedError, messageOf, throwIfInterrupted } from "../src/core/errors.ts";
import { failureOf } from "../src/core/failure.ts";
import { undoLine } from "../src/present/solve-text.ts";
import { dim, DOT, red } from "../src/present/text.ts";
import type { ListedThread } from "../src/threads/types.ts";
import { Flow, Hanging } from "./components/layout.tsx";
import { MARKS, Row, TaskHeading } from "./components/row.tsx";
import { helpLines, SLASH_COMMANDS } from "./conversation/commands.ts";
import { Conversation } from "./conversation/conversation.tsx";
import { readInput } from "./conversation/input.tsx";
import { settingsInBrief, title, UNDER_TITLE } from "./heading.ts";
import { Indexing, IndexRow } from "./indexing.tsx";
import type { Task } from "./panels/task-draft.ts";
import type { Visit } from "./run/host.tsx";
import { setUp } from "./setup/setup.ts";

/** The kinds of failure whose hints name flags. */
const MENDED_BY_FLAGS = ["usage", "needs_input", "generation", "prompt_too_large", "prompt_truncated", "validation"];
const HISTORY_LENGTH = 200;
const INSPECTING = {
  tasks: "Each task waits at its context again. With /inspect all, so does each question.",
  all: "Each task and each question now waits at its context.",
  none: "Tasks now start without a look at their context.",
} as const;

export class Session implements AsyncDisposable {
  /** Whether a task is under way, so that leaving now interrupts something. */
  busy = false;
  readonly #talk: Conversation;

  constructor(private readonly visit: Visit, thread: Thread) {
    this.#talk = new Conversation(visit, thread, SLASH_COMMANDS);
  }

  /** `resumed` is what the thread holds already. */
  async run(config: Settings, resumed?: ListedThread): Promise<void> {
    const { display, project, signal } = this.visit;
    display.print("", title(project.repo));
    if (isComplete(config)) this.#printSettings(config);
    else if (!await this.#setUp(config, "missing")) return;
    if (resumed) await (await import("./conversation/resume.tsx")).replay(this.#talk, resumed);
    await using indexing = new Indexing(display, project.repo, signal, true);
    indexing.done.catch((error) => error instanceof InterruptedError || this.#printFailure(error));
    // The editor works without them, so a failure here is left for the first task to report.
    this.#loadCompletions(indexing).catch(() => {});
    for (;;) {
      const task = await readInput(this.#talk, <IndexRow indexing={indexing} />);
      if (!task || /^\/(quit|exit)$/.test(task.text)) return;
      this.busy = true;
      display.print("", <TaskHeading task={task.typed} />, "");
      await this.#obey(task, indexing).catch((error) => {
        throwIfInterrupted(signal);
        if (!(error instanceof InterruptedError)) return this.#printFailure(error, !!readMessage(task.text));
        display.print("", [MARKS.warning, " Stopped.", dim(" ↑ brings it back.")]);
      });
      this.busy = false;
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#talk[Symbol.asyncDispose]();
  }

  async #obey(task: Task, indexing: Indexing): Promise<void> {
    const [talk, { display, project }] = [this.#talk, this.visit];
    const message = readMessage(task.text);
    if (message) return await (await import("./conversation/turn.tsx")).takeTurn(talk, message, task, indexing);
    const { name = "", rest } = splitCommand(task.text);
    switch (name) {
      case "diff":
        return await (await import("./conversation/changes.tsx")).showDiff(talk, rest);
      case "commit":
        return await (await import("./conversation/changes.tsx")).commit(talk, rest);
      case "apply":
        return await (await import("./conversation/changes.tsx")).apply(talk, rest);
      case "run":
        return await (await import("./conversation/run-command.tsx")).runCommand(talk, rest);
      case "resume":
        return await (await import("./conversation/resume.tsx")).resume(talk, rest);
      case "new":
        talk.switchTo(project.thread());
        return talk.say("A new conversation, which knows nothing of the last. /resume goes back.");
      case "undo":
        talk.say(undoLine(await project.undo(talk.call)));
        return talk.filesChanged();
      case "inspect":
        talk.inspects = rest === "all"
          ? "all"
          : rest === "on" || (talk.inspects === "none" && !rest)
          ? "tasks"
          : "none";
        return talk.say(INSPECTING[talk.inspects]);
      case "setup":
        return void await this.#setUp(await project.config() ?? {}, "everything");
      case "help":
        return display.print(...helpLines());
      default: {
        const known = Object.keys(SLASH_COMMANDS).map((command) => `/${command.split(" ")[0]}`);
        return talk.say(`There is no /${name}.${didYouMean(`/${name}`, known)} /help lists the commands.`);
      }
    }
  }

  async #setUp(config: Settings, scope: "missing" | "everything"): Promise<boolean> {
    const [talk, { display, project, signal }] = [this.#talk, this.visit];
    const chosen = await setUp({ display, signal, repo: project.repo, config, addresses: serverAddresses() }, scope);
    if (!chosen) return false;
    talk.chosen = chosen;
    this.#printSettings({ ...config, ...chosen.settings, ...chosen.noTest && { test_command: undefined } });
    if (!chosen.saves) return true;
    try {
      await project.configure(chosen.settings, talk.call);
      // From here on the file speaks for itself, edits to it included.
      talk.chosen = { ...chosen, settings: {} };
      display.print(<Row label="Saved">{CONFIG_FILE}</Row>);
    } catch (error) {
      talk.say(`The settings could not be saved, and hold until you leave. ${messageOf(error)}`);
    }
    return true;
  }

  async #loadCompletions(indexing: Indexing): Promise<void> {
    const [{ names, draft, call }, { project }] = [this.#talk, this.visit];
    await names.load(namesInGit(project.repo));
    const runs = await project.runs({ commands: ["ask", "solve", "plan"], limit: HISTORY_LENGTH }, call).catch(
      () => [],
    );
    const earlier = [...new Set(runs.flatMap(({ task }) => task ?? []))].reverse();
    draft.update({ history: [...earlier, ...draft.get().history] });
    await indexing.done;
    await names.load(namesInIndex(project.repo));
    draft.update();
  }

  #printSettings(settings: Settings): void {
    this.visit.display.print(<Flow items={settingsInBrief(settings)} gap={DOT} indent={UNDER_TITLE.length} />, "");
  }

  #printFailure(error: unknown, takesFlags: boolean = false): void {
    const { kind, message, hint } = failureOf(error);
    const advice = [
      hint,
      takesFlags && MENDED_BY_FLAGS.includes(kind) &&
      `A flag goes before the text, for one turn.\n/setup and ${CONFIG_FILE} take the place of flags.`,
      kind === "generation" && "/setup chooses another model.",
      Deno.env.get("CRA_DEBUG") && Deno.inspect(error, { colors: false }),
    ].filter(Boolean).map((line) => dim(`\n${line}`));
    this.visit.display.print("", <Hanging lead={red("✗ ")}>{message}{advice}</Hanging>);
  }
}
