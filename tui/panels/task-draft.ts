// The task that is being written: its completions, its history and its mentions.
import { stripVTControlCharacters } from "node:util";
import { flagsFor, type Message, readMessage, splitCommand } from "../../src/app/use-cases/message.ts";
import { flagOf } from "../../src/config/settings.ts";
import type { Text } from "../../src/present/text.ts";
import { Store } from "../hooks/store.ts";
import type { Match, Names } from "../names.ts";
import { bufferOf, inserted, type TextBuffer, textOf } from "../text-buffer.ts";

export interface Task {
  /** As it was typed. */
  readonly typed: string;
  /** Without the `@` of each mention. */
  readonly text: string;
  readonly files: readonly string[];
  readonly symbols: readonly string[];
}

interface Completion {
  readonly label: Text;
  readonly note: string;
  /** A command that takes nothing more. */
  readonly runs?: boolean;
  accept(): void;
}

interface DraftState {
  readonly buffer: TextBuffer;
  /** Oldest first. */
  readonly history: readonly string[];
  /** Of the selected completion. */
  readonly index: number;
  readonly menuClosed?: boolean;
}

const MENTION = /(?<=^|[\s(])@("[^"\n]+"|\S+?)(?=[.,;:!?)]*(?:\s|$))/g;
const MAX_COMPLETIONS = 30;

/** One for a whole session, so that the history outlasts each question. */
export class TaskDraft extends Store<DraftState> {
  /** A pasted `@property` is a decorator, so only a definition that was picked counts as mentioned. */
  readonly #pickedSymbols = new Set<string>();
  #recalled: { position: number; draft: string } | undefined;

  /** `commands` says what each `/command` does. */
  constructor(private readonly names: Names, private readonly commands: Readonly<Record<string, string>>) {
    super({ buffer: bufferOf(), history: [], index: 0 });
  }

  edit(buffer: TextBuffer, menuClosed: boolean = false): void {
    this.update({ buffer, index: 0, menuClosed });
  }

  type(text: string): void {
    // A task is often the coloured output of a test run.
    this.edit(inserted(this.get().buffer, stripVTControlCharacters(text)), text.includes("\n"));
  }

  /** What it would be taken for. Undefined for a command that is no turn. */
  message(): Message | undefined {
    return readMessage(textOf(this.get().buffer));
  }

  /** Puts /ask or /solve before the text, so that the history keeps the choice. */
  overrule(kind: "ask" | "solve"): void {
    const { buffer } = this.get();
    const { rest } = splitCommand(textOf(buffer).trimStart());
    const after = buffer.after.slice(Math.max(0, buffer.after.length - rest.length));
    this.edit({ before: `/${kind} ${rest.slice(0, rest.length - after.length)}`, after }, true);
  }

  completions(): Completion[] {
    const { buffer, menuClosed } = this.get();
    const text = textOf(buffer);
    if (menuClosed) return [];
    if (/^\/\w*$/.test(text)) {
      return Object.entries(this.commands).filter(([name]) => `/${name}`.startsWith(text)).map(([name, note]) => ({
        label: `/${name}`,
        note,
        runs: !name.includes(" "),
        accept: () => this.edit(bufferOf(`/${name.split(" ")[0]} `)),
      }));
    }
    const query = /(?:^|[\s(])@(\S{0,200})$/.exec(buffer.before.slice(-256))?.[1];
    if (query === undefined) return this.#flagCompletions();
    return this.names.search(query, "all", MAX_COMPLETIONS).map((match) => ({
      label: match.marked,
      note: match.definedIn ?? "",
      accept: () => this.#mention(query, match),
    }));
  }

  recall(direction: -1 | 1): void {
    const { history, buffer } = this.get();
    const { position, draft } = this.#recalled ?? { position: history.length, draft: textOf(buffer) };
    const next = position + direction;
    if (next < 0 || next > history.length) return;
    this.#recalled = next < history.length ? { position: next, draft } : undefined;
    this.edit(bufferOf(history[next] ?? draft), true);
  }

  /** Empties the draft. What it held stays within reach of the up key. */
  take(): Task | undefined {
    const { history, buffer } = this.get();
    const typed = textOf(buffer).trim();
    this.#recalled = undefined;
    this.edit(bufferOf());
    if (!typed) return undefined;
    this.update({ history: [...history.filter((earlier) => earlier !== typed), typed] });
    const [files, symbols] = [new Set<string>(), new Set<string>()];
    const text = typed.replace(MENTION, (mention, spelt: string) => {
      const name = spelt.replace(/^"(.*)"$/, "$1");
      const kind = this.names.hasFile(name) ? files : this.#pickedSymbols.has(name) ? symbols : undefined;
      return kind?.add(name) ? spelt : mention;
    });
    return { typed, text, files: [...files], symbols: [...symbols] };
  }

  /** Flags stand before the text, so there are none to offer after it. */
  #flagCompletions(): Completion[] {
    const { before, after } = this.get().buffer;
    const [typed] = /(?<=^|\s)--[a-z-]*$/.exec(before.slice(-64)) ?? [];
    const start = before.slice(0, before.length - (typed?.length ?? 0));
    const message = typed ? readMessage(start) : undefined;
    if (!message || message.text) return [];
    return Object.entries(flagsFor(message.kind)).filter(([name]) => flagOf(name).startsWith(typed!))
      .map(([name, { placeholder, help }]) => ({
        label: `${flagOf(name)}${placeholder ? ` ${placeholder}` : ""}`,
        note: help,
        accept: () => this.edit({ before: `${start}${flagOf(name)} `, after }),
      }));
  }

  #mention(query: string, { text, definedIn }: Match): void {
    const { before, after } = this.get().buffer;
    if (definedIn) this.#pickedSymbols.add(text);
    const spelt = /\s/.test(text) ? `"${text}"` : text;
    this.edit({ before: `${before.slice(0, before.length - query.length)}${spelt} `, after });
  }
}
