// As much of the shell's syntax as it takes to add and remove a program's arguments.

export interface Span {
  readonly start: number;
  readonly end: number;
}

export interface SimpleCommand {
  readonly start: number;
  /** With quoted text blanked out. */
  readonly text: string;
  readonly raw: string;
}

export interface Word extends Span {
  readonly value: string;
}

/** None at all if the command uses more of the shell than lists and pipes. */
export function simpleCommands(command: string): SimpleCommand[] {
  const masked = command.replace(/'[^']*'|"(\\.|[^"\\])*"|\\[^]|>&|&>/g, (quoted) => "_".repeat(quoted.length));
  if (/[`(){}'"]|(^|[\s;&|])#|<</.test(masked)) return [];
  return Array.from(
    masked.matchAll(/[^;&|\n]*[^;&|\s]/g),
    ({ 0: text, index }) => ({ start: index, text, raw: command.slice(index, index + text.length) }),
  );
}

/** Unquoted, and without redirections. */
export function wordsOf({ start, text, raw }: SimpleCommand): Word[] {
  const words = Array.from(text.matchAll(/\S+/g), ({ 0: { length }, index }) => ({
    start: start + index,
    end: start + index + length,
    value: raw.slice(index, index + length),
  }));
  return words
    .filter(({ value }, at) => !/^[\d&]?[<>]/.test(value) && !/^[\d&]?[<>]+$/.test(words[at - 1]?.value ?? ""))
    .map((word) => ({ ...word, value: word.value.replace(/'([^']*)'|"((?:\\.|[^"\\])*)"|\\([^])/g, "$1$2$3") }));
}
