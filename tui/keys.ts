import type { Key } from "ink";
import { dim, flow, type Styled } from "./styled.ts";

/** A key by its name, such as `enter`, `ctrl+o` or `a`. `text` is what it types, if anything. */
export type Input =
  | { readonly key: string; readonly text?: string }
  /** Pasted text has no key, and so sets off no shortcut. */
  | { readonly key?: undefined; readonly text: string };

export interface Binding {
  readonly keys: readonly string[];
  /** Shown beside the first key, so that no hint names a key that does nothing. */
  readonly hint?: string;
  run(): void;
}

export function bind(keys: string, run: () => void, hint?: string): Binding {
  return { keys: keys.split(" "), run, hint };
}

const SYMBOLS: Readonly<Record<string, string>> = { up: "↑", down: "↓" };

export function hintLines(bindings: readonly Binding[], width: number): Styled[] {
  const keysByHint = Map.groupBy(bindings.filter(({ hint }) => hint), ({ hint }) => hint!);
  const hints = [...keysByHint].map(([hint, same]): Styled => [
    same.map(({ keys: [key] }) => SYMBOLS[key] ?? key).join(""),
    dim(` ${hint}`),
  ]);
  return flow(hints, dim(" · "), width - 2).map((line) => ["  ", line]);
}

const NAMES: Readonly<Partial<Record<keyof Key, string>>> = {
  upArrow: "up",
  downArrow: "down",
  leftArrow: "left",
  rightArrow: "right",
  pageUp: "pageup",
  pageDown: "pagedown",
  home: "home",
  end: "end",
  return: "enter",
  escape: "esc",
  tab: "tab",
  backspace: "backspace",
  delete: "delete",
};

/** Reads what Ink hands over, which is several keys at once when they came faster than they were read. */
export function inputsOf(input: string, flags: Partial<Key>): Input[] {
  const named = Object.entries(NAMES).find(([flag]) => flags[flag as keyof Key])?.[1];
  if (named === "esc") return [{ key: named }];
  if (named || flags.ctrl || flags.meta) {
    const modifiers = `${flags.ctrl ? "ctrl+" : ""}${flags.meta ? "alt+" : ""}${flags.shift && named ? "shift+" : ""}`;
    return [{ key: modifiers + (named ?? input) }];
  }
  // A line break with more behind it is a paste in a terminal that does not mark them.
  if (/[\r\n][^\r\n]/.test(input)) return [pasted(input)];
  return [...input].map((character) => {
    if (character >= " ") return { key: character, text: character };
    return { key: { "\r": "enter", "\t": "tab" }[character] ?? `ctrl+${letterOf(character)}` };
  });
}

export function pasted(text: string): Input {
  return { text: text.replace(/\r\n?/g, "\n") };
}

function letterOf(control: string): string {
  return String.fromCharCode(control.charCodeAt(0) + 96);
}
