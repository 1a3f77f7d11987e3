import { stripVTControlCharacters } from "node:util";
import type { Panel, Room } from "../display.ts";
import { bind, type Binding } from "../keys.ts";
import type { Match, Names } from "../names.ts";
import { accent, bold, clipStart, dim, pad, type Styled, widthOf } from "../styled.ts";
import { Selection } from "./selection.ts";
import { TextBuffer } from "./text-buffer.ts";

export interface Task {
  /** As it was typed. */
  readonly typed: string;
  /** Without the `@` of each mention. */
  readonly text: string;
  readonly files: readonly string[];
  readonly symbols: readonly string[];
}

export interface EditorSetting {
  readonly names: Names;
  /** What each `/command` does. */
  readonly commands: Readonly<Record<string, string>>;
  /** Lines under the text, such as the index's progress. */
  status(room: Room): readonly Styled[];
}

interface Completion {
  readonly label: Styled;
  readonly note: string;
  /** A command that takes nothing more. */
  readonly runs?: boolean;
  accept(): void;
}

const MENTION = /(?<=^|[\s(])@("[^"\n]+"|\S+?)(?=[.,;:!?)]*(?:\s|$))/g;
const MAX_COMPLETIONS = 30;
const MENU_ROWS = 7;
const WIDEST_LABEL = 60;

/** One for a whole session, so that a draft and the history outlast each question. */
export class TaskEditor {
  /** Oldest first. */
  history: string[] = [];
  readonly #setting: EditorSetting;
  readonly #buffer = new TextBuffer();
  /** A pasted `@property` is a decorator, so only a definition that was picked counts as mentioned. */
  readonly #pickedSymbols = new Set<string>();
  #menu = { before: "", selection: new Selection(), dismissed: false };
  #recalled: { index: number; draft: string } | undefined;

  constructor(setting: EditorSetting) {
    this.#setting = setting;
  }

  /** Answers with undefined when the user leaves. */
  open(answer: (task: Task | undefined) => void): Panel {
    return {
      view: (room) => this.#view(room),
      bindings: () => [...this.#menuBindings(answer), ...this.#textBindings(answer), ...this.#buffer.bindings()],
      type: (text) => {
        // A task is often the coloured output of a test run.
        this.#buffer.insert(stripVTControlCharacters(text));
        if (text.includes("\n")) this.#dismissMenu();
      },
    };
  }

  #view(room: Room): Styled[] {
    const { columns, rows } = room;
    const completions = this.#completions();
    const labelWidth = Math.min(
      Math.max(0, ...completions.map(({ label }) => widthOf(label))),
      columns >> 1,
      WIDEST_LABEL,
    );
    const line = ({ label, note }: Completion, selected: boolean): Styled => [
      pad(clipStart(selected ? accent(label) : label, columns - 4), labelWidth),
      dim(note && ["  ", clipStart(note, Math.max(12, columns - labelWidth - 6))]),
    ];
    const menu = this.#menu.selection.view(completions, Math.min(MENU_ROWS, rows >> 1), line);
    const below = menu.length > 0 ? menu.map((item) => ["  ", item]) : this.#setting.status(room);
    const textRows = Math.max(1, rows - below.length - 1);
    return [
      ...this.#buffer.view(accent(bold("❯ ")), "What should change?", columns, textRows),
      dim("─".repeat(columns)),
      ...below,
    ];
  }

  #menuBindings(answer: (task: Task) => void): Binding[] {
    const completions = this.#completions();
    if (completions.length === 0) return [];
    const { selection } = this.#menu;
    const { accept, runs } = completions[selection.index] ?? completions[0];
    return [
      ...selection.bindings(completions.length),
      ...runs ? [bind("enter", () => (accept(), this.#submit(answer)), "run")] : [],
      bind("tab enter", accept, "complete"),
      bind("esc", () => this.#dismissMenu(), "close"),
    ];
  }

  #textBindings(answer: (task: Task | undefined) => void): Binding[] {
    const buffer = this.#buffer;
    const hint = (text: string, applies: boolean = true): string | undefined =>
      applies && this.#completions().length === 0 ? text : undefined;
    const empty = !buffer.text;
    return [
      bind("enter", () => this.#submit(answer), hint("run", !empty)),
      bind("@", () => buffer.insert("@"), hint("files and symbols")),
      bind("/", () => buffer.insert("/"), hint("commands", empty)),
      bind("ctrl+j alt+enter shift+enter", () => buffer.insert("\n"), hint("new line", !empty)),
      bind("up ctrl+p", () => buffer.moveLine(-1) || this.#recall(-1), hint("history", empty && !!this.history[0])),
      bind("down ctrl+n", () => buffer.moveLine(1) || this.#recall(1)),
      bind("esc", () => this.#take(), hint("clear", !empty)),
      ...empty ? [bind("ctrl+d", () => answer(undefined), "leave")] : [],
    ];
  }

  #completions(): Completion[] {
    const buffer = this.#buffer;
    if (this.#menu.before !== buffer.before) {
      this.#menu = { before: buffer.before, selection: new Selection(), dismissed: false };
    }
    if (this.#menu.dismissed) return [];
    if (/^\/\w*$/.test(buffer.text)) {
      return Object.entries(this.#setting.commands).filter(([name]) => `/${name}`.startsWith(buffer.text))
        .map(([name, note]) => ({
          label: `/${name}`,
          note,
          runs: !name.includes(" "),
          accept: () => buffer.text = `/${name.split(" ")[0]} `,
        }));
    }
    const query = /(?:^|[\s(])@(\S{0,200})$/.exec(buffer.before.slice(-256))?.[1];
    if (query === undefined) return [];
    return this.#setting.names.search(query, "all", MAX_COMPLETIONS)
      .map((match) => ({
        label: match.marked,
        note: match.definedIn ?? "",
        accept: () => this.#mention(query, match),
      }));
  }

  #mention(query: string, { text, definedIn }: Match): void {
    const { before } = this.#buffer;
    if (definedIn) this.#pickedSymbols.add(text);
    this.#buffer.before = `${before.slice(0, before.length - query.length)}${/\s/.test(text) ? `"${text}"` : text} `;
  }

  #dismissMenu(): void {
    this.#menu = { before: this.#buffer.before, selection: new Selection(), dismissed: true };
  }

  #recall(direction: -1 | 1): void {
    const { index, draft } = this.#recalled ?? { index: this.history.length, draft: this.#buffer.text };
    const next = index + direction;
    if (next < 0 || next > this.history.length) return;
    this.#recalled = next < this.history.length ? { index: next, draft } : undefined;
    this.#buffer.text = this.history[next] ?? draft;
    this.#dismissMenu();
  }

  /** Empties the editor. What it held stays within reach of the up key. */
  #take(): string {
    const text = this.#buffer.text.trim();
    if (text) this.history = [...this.history.filter((earlier) => earlier !== text), text];
    [this.#buffer.text, this.#recalled] = ["", undefined];
    return text;
  }

  #submit(answer: (task: Task) => void): void {
    const typed = this.#take();
    if (!typed) return;
    const [files, symbols] = [new Set<string>(), new Set<string>()];
    const text = typed.replace(MENTION, (mention, spelt: string) => {
      const name = spelt.replace(/^"(.*)"$/, "$1");
      const kind = this.#setting.names.hasFile(name) ? files : this.#pickedSymbols.has(name) ? symbols : undefined;
      return kind?.add(name) ? spelt : mention;
    });
    answer({ typed, text, files: [...files], symbols: [...symbols] });
  }
}
