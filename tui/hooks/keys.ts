import { type Key, useInput, usePaste } from "ink";

export interface Binding {
  /** By name, such as `enter`, `ctrl+o` or `a`. */
  readonly keys: readonly string[];
  /** Shown beside the first key, so that no hint names a key that does nothing. */
  readonly hint?: string;
  run(): void;
}

export function bind(keys: string, run: () => void, hint?: string): Binding {
  return { keys: keys.split(" "), run, hint };
}

/** The first binding of a key wins. `onText` gets what no binding took, and every paste: that sets off no shortcut. */
export function useKeys(bindings: () => readonly Binding[], onText?: (text: string) => void): void {
  const paste = (text: string): void => onText?.(text.replace(/\r\n?/g, "\n"));
  usePaste(paste);
  useInput((input, flags) => {
    // A line break with more behind it is a paste in a terminal that does not mark them.
    if (/[\r\n][^\r\n]/.test(input)) return paste(input);
    for (const key of namesOf(input, flags)) {
      const binding = bindings().find(({ keys }) => keys.includes(key));
      if (binding) binding.run();
      else if ([...key].length === 1) onText?.(key);
    }
  });
}

const MODIFIERS = /^(ctrl|shift|meta|super|hyper|capsLock|numLock|eventType)$/;

/** Ink hands over several keys as one text when they came faster than they were read. */
function namesOf(input: string, flags: Key): string[] {
  if (flags.escape) return ["esc"];
  const named = Object.entries(flags).find(([flag, isSet]) => isSet && !MODIFIERS.test(flag))?.[0]
    .replace("Arrow", "").replace("return", "enter").toLowerCase();
  if (named || flags.ctrl || flags.meta) {
    const modifiers = `${flags.ctrl ? "ctrl+" : ""}${flags.meta ? "alt+" : ""}${flags.shift && named ? "shift+" : ""}`;
    return [modifiers + (named ?? input)];
  }
  return [...input].map((character) => {
    if (character >= " ") return character;
    return { "\r": "enter", "\t": "tab" }[character] ?? `ctrl+${String.fromCharCode(character.charCodeAt(0) + 96)}`;
  });
}
