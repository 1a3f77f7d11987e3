// The panels as questions to await. Esc answers with nothing.
import type { Display } from "../display.ts";
import type { Names } from "../names.ts";
import { Choice, type Question } from "./choice.tsx";
import { FilePicker } from "./file-picker.tsx";
import { type Field, TextField } from "./text-field.tsx";

export interface Asking {
  readonly display: Display;
  readonly signal: AbortSignal;
  /** Stands beside each question, such as "2 of 4". */
  readonly aside?: string;
}

export function choose<T>({ display, signal, aside }: Asking, question: Question<T>): Promise<T | undefined> {
  return display.ask(signal, (answer) => <Choice {...question} aside={aside} onAnswer={answer} />);
}

export function write({ display, signal, aside }: Asking, field: Field): Promise<string | undefined> {
  return display.ask(signal, (answer) => <TextField {...field} aside={aside} onAnswer={answer} />);
}

export function pickFiles(
  { display, signal, names }: Asking & { readonly names: Names },
  title: string,
  likely: readonly string[],
): Promise<readonly string[]> {
  return display.ask(signal, (answer) => <FilePicker title={title} names={names} likely={likely} onAnswer={answer} />);
}
