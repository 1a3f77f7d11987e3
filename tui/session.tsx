// Bare `cra`: one task after another, with the index and the model kept warm.
import type { CallOptions } from "../src/app/call.ts";
import { namesInGit, namesInIndex } from "../src/app/contents.ts";
import { type Chosen, CONFIG_FILE, isComplete, serverAddresses, withChosen } from "../src/app/first-run.ts";
import type { Settings } from "../src/config/settings.ts";
import { InterruptedError, messageOf, throwIfInterrupted } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { failureOf } from "../src/core/failure.ts";
import { table } from "../src/core/format.ts";
import { undoLine } from "../src/present/solve-text.ts";
import { dim, DOT, red, type Text } from "../src/present/text.ts";
import { Flow, Hanging } from "./components/layout.tsx";
import { MARKS, Row, TaskHeading } from "./components/row.tsx";
import { settingsInBrief, title, UNDER_TITLE } from "./heading.ts";
import { Indexing, IndexRow } from "./indexing.tsx";
import { Names } from "./names.ts";
import { type Task, TaskDraft } from "./panels/task-draft.ts";
import { TaskEditor } from "./panels/task-editor.tsx";
import type { Visit } from "./run/host.tsx";
import { setUp } from "./setup/setup.ts";

const SLASH_COMMANDS = {
  "plan TASK": "break it into steps that a quorum judges; edit nothing",
  undo: "reverse the last change",
  inspect: "whether each task waits at its context: on or off",
  setup: "choose another model, window or test command",
  help: "list the keys and commands",
  quit: "leave",
} as const;

const KEYS = [
  ["@", "name a file or a definition, which pins it to the context"],
  ["ctrl+j", "start a new line; a paste may have many"],
  ["↑ ↓", "go through earlier tasks"],
  ["esc", "cancel the step that is running"],
  ["ctrl+x", "stop the whole task"],
  ["ctrl+o", "print the last reply or test output in full"],
  ["ctrl+c", "leave"],
];
/** The kinds of failure whose hints name flags, which a session does not take. */
const MENDED_BY_FLAGS = ["usage", "needs_input", "generation", "prompt_too_large", "prompt_truncated", "validation"];
const HISTORY_LENGTH = 200;

export class Session {
  /** Whether a task is under way, so that leaving now interrupts something. */
  busy = false;
  readonly #names = new Names();
  readonly #draft = new TaskDraft(this.#names, SLASH_COMMANDS);
  /** What the set-up gave and the config does not hold. It stands in for flags. */
  #chosen: Chosen = { settings: {}, noTest: false };
  #inspects = true;

  constructor(private readonly visit: Visit) {}

  /** Any call may roll back what a killed command left in the user's files, and warns of that only once. */
  get #call(): CallOptions {
    const onEvent = (event: CraEvent): void => {
      if (event.type === "warning") this.#say(event.message, MARKS.warning);
    };
    return { signal: this.visit.signal, onEvent };
  }

  async run(config: Settings): Promise<void> {
    const { display, project, signal } = this.visit;
    display.print("", title(project.repo));
    if (isComplete(config)) this.#printSettings(config);
    else if (!await this.#setUp(config, "missing")) return;
    await using indexing = new Indexing(display, project.repo, signal);
    indexing.done.catch((error) => error instanceof InterruptedError || this.#printFailure(error));
    // The editor works without them, so a failure here is left for the first task to report.
    this.#loadCompletions(indexing).catch(() => {});
    const editor = { draft: this.#draft, status: <IndexRow indexing={indexing} /> };
    for (;;) {
      const task = await display.ask<Task | undefined>(
        signal,
        (answer) => <TaskEditor {...editor} onAnswer={answer} />,
      );
      if (!task || /^\/(quit|exit)$/.test(task.text)) return;
      this.busy = true;
      display.print("", <TaskHeading task={task.typed} />, "");
      await this.#obey(task, indexing).catch((error) => {
        throwIfInterrupted(signal);
        if (!(error instanceof InterruptedError)) return this.#printFailure(error);
        display.print("", [MARKS.warning, " Stopped.", dim(" ↑ brings the task back.")]);
      });
      this.busy = false;
    }
  }

  async #obey(task: Task, indexing: Indexing): Promise<void> {
    const { display, project } = this.visit;
    const [, name, rest = ""] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(task.text) ?? [];
    switch (name) {
      case undefined:
        return await this.#work("solve", task, indexing);
      case "plan":
        if (rest) return await this.#work("plan", { ...task, text: rest }, indexing);
        return this.#say("Put the task after it: /plan add a discount code");
      case "undo":
        return display.print("", undoLine(await project.undo(this.#call)));
      case "inspect":
        this.#inspects = !this.#inspects;
        return this.#say(
          this.#inspects ? "Each task waits at its context again." : "Tasks now start without a look at their context.",
        );
      case "setup":
        return void await this.#setUp(await project.config() ?? {}, "everything");
      case "help": {
        const commands = Object.entries(SLASH_COMMANDS).map(([command, does]) => [`/${command}`, does]);
        return display.print(...table([...KEYS, ["", ""], ...commands], "  "));
      }
      default:
        return this.#say(`There is no /${name}. /help lists the commands.`);
    }
  }

  async #work(kind: "solve" | "plan", { text, files, symbols }: Task, indexing: Indexing): Promise<void> {
    if (indexing.running) await indexing.ended(this.visit.signal);
    const { host } = await import("./run/host.tsx");
    const request = withChosen({ kind, task: text, file: files, symbol: symbols }, this.#chosen);
    const inspection = this.#inspects ? "waits" : "off";
    let reindexed = false;
    const onEvent = (event: CraEvent): void => {
      reindexed ||= event.type === "index.completed" && event.summary.changed + event.summary.removed > 0;
    };
    try {
      await host({ ...this.visit, names: this.#names, inspection, undo: "/undo", onEvent }, () => request);
    } finally {
      if (reindexed) this.#names.load(namesInIndex(this.visit.project.repo)).catch(() => {});
    }
  }

  async #setUp(config: Settings, scope: "missing" | "everything"): Promise<boolean> {
    const { display, project, signal } = this.visit;
    const chosen = await setUp({ display, signal, repo: project.repo, config, addresses: serverAddresses() }, scope);
    if (!chosen) return false;
    this.#chosen = chosen;
    this.#printSettings({ ...config, ...chosen.settings, ...chosen.noTest && { test_command: undefined } });
    if (!chosen.saves) return true;
    try {
      await project.configure(chosen.settings, this.#call);
      // From here on the file speaks for itself, edits to it included.
      this.#chosen = { ...chosen, settings: {} };
      display.print(<Row label="Saved">{CONFIG_FILE}</Row>);
    } catch (error) {
      this.#say(`The settings could not be saved, and hold until you leave. ${messageOf(error)}`);
    }
    return true;
  }

  async #loadCompletions(indexing: Indexing): Promise<void> {
    const { project } = this.visit;
    await this.#names.load(namesInGit(project.repo));
    const runs = await project.runs({ commands: ["solve", "plan"], limit: HISTORY_LENGTH }, this.#call).catch(() => []);
    const earlier = [...new Set(runs.flatMap(({ task }) => task ?? []))].reverse();
    this.#draft.update({ history: [...earlier, ...this.#draft.get().history] });
    await indexing.done;
    await this.#names.load(namesInIndex(project.repo));
    this.#draft.update();
  }

  #printSettings(settings: Settings): void {
    this.visit.display.print(<Flow items={settingsInBrief(settings)} gap={DOT} indent={UNDER_TITLE.length} />, "");
  }

  #say(message: string, mark: Text = MARKS.note): void {
    this.visit.display.print(<Hanging lead={[mark, " "]}>{message}</Hanging>);
  }

  #printFailure(error: unknown): void {
    const { kind, message, hint } = failureOf(error);
    const advice = [
      hint,
      MENDED_BY_FLAGS.includes(kind) && `Here, /setup and ${CONFIG_FILE} take the place of flags.`,
      kind === "generation" && "/setup chooses another model.",
      Deno.env.get("CRA_DEBUG") && Deno.inspect(error, { colors: false }),
    ].filter(Boolean).map((line) => dim(`\n${line}`));
    this.visit.display.print("", <Hanging lead={red("✗ ")}>{message}{advice}</Hanging>);
  }
}
