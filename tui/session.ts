// Bare `cra`: one task after another, with the index and the model kept warm.
import type { Project } from "../src/app/project.ts";
import { PLAN, type TaskRequest } from "../src/app/requests.ts";
import { CONFIG_FILE } from "../src/config/config-file.ts";
import { pickSettings, type Settings } from "../src/config/settings.ts";
import { InterruptedError, messageOf, throwIfInterrupted } from "../src/core/errors.ts";
import type { CraEvent } from "../src/core/events.ts";
import { failureOf } from "../src/core/failure.ts";
import { table } from "../src/core/format.ts";
import { serverAddresses } from "../src/models/discover.ts";
import { abandonOnAbort } from "../src/present/interruption.ts";
import { undoLine } from "../src/present/solve-text.ts";
import type { Display } from "./display.ts";
import { Indexing } from "./indexing.ts";
import { bind } from "./keys.ts";
import { Names } from "./names.ts";
import { type Task, TaskEditor } from "./panels/task-editor.ts";
import type { Visit } from "./run/host.ts";
import { isComplete, setUp } from "./setup/setup.ts";
import type { Chosen } from "./setup/step.ts";
import { dim, hang, red } from "./styled.ts";
import { settingsLines, taskLines, title } from "./views/heading.ts";
import { MARKS, rowLines } from "./views/rows.ts";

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
const HISTORY_LENGTH = 200;

export class Session {
  /** Whether a task is under way, so that leaving now interrupts something. */
  busy = false;
  readonly #display: Display;
  readonly #visit: Visit;
  readonly #repo: string;
  readonly #names = new Names();
  readonly #project: Project;
  readonly #editor: TaskEditor;
  #indexing: Indexing | undefined;
  /** What the set-up gave and the config does not hold. It stands in for flags. */
  #chosen: Chosen = { settings: {}, noTest: false };
  #inspects = true;

  constructor(display: Display, visit: Visit, project: Project) {
    this.#display = display;
    this.#visit = visit;
    this.#project = project;
    this.#repo = project.repo;
    this.#editor = new TaskEditor({
      names: this.#names,
      commands: SLASH_COMMANDS,
      status: (room) => this.#indexing?.view(room) ?? [],
    });
  }

  async run(config: Settings): Promise<void> {
    const { signal } = this.#visit;
    this.#display.print("", title(this.#repo));
    if (isComplete(config)) this.#printSettings(config);
    else if (!await this.#setUp(config, "missing")) return;
    await using _indexing = this.#indexing = new Indexing(this.#display, this.#repo, signal);
    this.#indexing.done.catch((error) => error instanceof InterruptedError || this.#printFailure(error));
    this.#loadCompletions(this.#indexing);
    for (;;) {
      const task = await this.#display.ask<Task | undefined>(signal, (answer) => this.#editor.open(answer));
      if (!task || /^\/(quit|exit)$/.test(task.text)) return;
      this.busy = true;
      this.#display.printAll(taskLines(task.typed, this.#display.room.columns));
      await this.#obey(task).catch((error) => this.#report(error));
      this.busy = false;
    }
  }

  async #obey(task: Task): Promise<void> {
    const [, name, rest = ""] = /^\/([a-z]+)(?:\s+(.*))?$/s.exec(task.text) ?? [];
    switch (name) {
      case undefined:
        return await this.#work("solve", task);
      case "plan":
        if (rest) return await this.#work("plan", { ...task, text: rest });
        return this.#say("Put the task after it: /plan add a discount code");
      case "undo":
        return await this.#undo();
      case "inspect":
        this.#inspects = !this.#inspects;
        return this.#say(
          this.#inspects ? "Each task waits at its context again." : "Tasks now start without a look at their context.",
        );
      case "setup":
        return void await this.#setUp(await this.#project.config() ?? {}, "everything");
      case "help": {
        const commands = Object.entries(SLASH_COMMANDS).map(([command, does]) => [`/${command}`, does]);
        return this.#display.printAll(table([...KEYS, ["", ""], ...commands], "  "));
      }
      default:
        return this.#say(`There is no /${name}. /help lists the commands.`);
    }
  }

  async #undo(): Promise<void> {
    const onEvent = (event: CraEvent): void => void (event.type === "warning" && this.#say(event.message));
    this.#display.printAll(["", undoLine(await this.#project.undo({ signal: this.#visit.signal, onEvent }))]);
  }

  async #work(kind: "solve" | "plan", { text, files, symbols }: Task): Promise<void> {
    if (this.#indexing?.running) await this.#awaitIndex(this.#indexing);
    const { settings, noTest } = this.#chosen;
    const { host } = await import("./run/host.ts");
    const task = { task: text, file: files, symbol: symbols };
    const request: TaskRequest = kind === "plan"
      ? { kind, ...task, ...pickSettings(settings, (name) => PLAN.settings.some((used) => used === name)) }
      : { kind, ...task, ...settings, ...noTest && { no_test: true, test_command: undefined } };
    const inspection = this.#inspects ? "waits" : "off";
    let reindexed = false;
    const onEvent = (event: CraEvent): void => {
      reindexed ||= event.type === "index.completed" && event.summary.changed + event.summary.removed > 0;
    };
    const hosting = { display: this.#display, names: this.#names, project: this.#project, undo: "/undo", onEvent };
    await host({ ...hosting, inspection }, this.#visit, () => request).finally(() =>
      void (reindexed && this.#names.loadFromIndex(this.#repo).catch(() => {}))
    );
  }

  /** Esc gives up the wait, and the indexing goes on. */
  async #awaitIndex(indexing: Indexing): Promise<void> {
    const waiting = new AbortController();
    using _live = this.#display.follow({
      view: (room) => indexing.view(room),
      bindings: () => [bind("esc", () => waiting.abort(), "cancel the task")],
    });
    await abandonOnAbort(indexing.done.catch(() => {}), AbortSignal.any([waiting.signal, this.#visit.signal]));
  }

  async #setUp(config: Settings, scope: "missing" | "everything"): Promise<boolean> {
    const chosen = await setUp(
      {
        display: this.#display,
        repo: this.#repo,
        signal: this.#visit.signal,
        config,
        addresses: serverAddresses(),
      },
      scope,
    );
    if (!chosen) return false;
    this.#chosen = chosen;
    this.#printSettings({ ...config, ...chosen.settings, ...chosen.noTest && { test_command: undefined } });
    if (chosen.saves) await this.#save();
    return true;
  }

  async #save(): Promise<void> {
    try {
      await this.#project.configure(this.#chosen.settings);
    } catch (error) {
      return this.#say(`The settings could not be saved, and hold until you leave. ${messageOf(error)}`);
    }
    // From here on the file speaks for itself, edits to it included.
    this.#chosen = { ...this.#chosen, settings: {} };
    const row = { mark: MARKS.done, label: "Saved", detail: CONFIG_FILE };
    this.#display.printAll(rowLines(row, this.#display.room.columns));
  }

  /** The editor works without them, so a failure here is left for the first task to report. */
  #loadCompletions(indexing: Indexing): void {
    const history = async (): Promise<void> => {
      const runs = await this.#project.runs({ commands: ["solve", "plan"], limit: HISTORY_LENGTH });
      const earlier = [...new Set(runs.flatMap(({ task }) => task ?? []))].reverse();
      this.#editor.history = [...earlier, ...this.#editor.history];
    };
    const loads = [
      this.#names.loadFromGit(this.#repo).then(history),
      indexing.done.then(() => this.#names.loadFromIndex(this.#repo)),
    ];
    for (const load of loads) load.then(() => this.#display.onChange(), () => {});
  }

  #printSettings(settings: Settings): void {
    this.#display.print(...settingsLines(settings, this.#display.room.columns), "");
  }

  #say(message: string): void {
    this.#display.printAll(hang([MARKS.note, " "], message, this.#display.room.columns));
  }

  #report(error: unknown): void {
    throwIfInterrupted(this.#visit.signal);
    if (error instanceof InterruptedError) {
      return this.#display.print("", [MARKS.warning, " Stopped.", dim(" ↑ brings the task back.")]);
    }
    this.#printFailure(error);
  }

  #printFailure(error: unknown): void {
    const { kind, message, hint } = failureOf(error);
    const { columns } = this.#display.room;
    this.#display.print("", ...hang(red("✗ "), message, columns), ...hang("  ", dim(hint), columns));
    if (/(^|\s)--[a-z]/.test(`${message} ${hint}`)) {
      this.#display.printAll(
        hang("  ", dim(`Here, /setup and ${CONFIG_FILE} take the place of flags.`), columns),
      );
    }
    if (kind === "generation") this.#display.print(dim("  /setup chooses another model."));
    if (Deno.env.get("CRA_DEBUG")) this.#display.print(Deno.inspect(error, { colors: false }));
  }
}
