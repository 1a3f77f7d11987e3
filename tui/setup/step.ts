// What the steps of the set-up share.
import type { Settings } from "../../src/config/settings.ts";
import type { Display } from "../display.ts";
import { choice, type Option } from "../panels/choice.ts";
import { type TextField, textField } from "../panels/text-field.ts";
import { bold, type Styled } from "../styled.ts";
import { spinner } from "../views/rows.ts";

export interface Setup {
  readonly display: Display;
  readonly repo: string;
  readonly signal: AbortSignal;
  /** What the config holds. */
  readonly config: Settings;
  /** Where to look for model servers. */
  readonly addresses: readonly string[];
  /** Such as "2 of 4". */
  readonly place?: string;
}

export interface Chosen {
  readonly settings: Settings;
  /** Running without tests is for one session, and never saved. */
  readonly noTest: boolean;
  readonly saves?: boolean;
}

export interface Draft extends Chosen {
  /** The most that the chosen model holds, if its server tells. */
  readonly window?: number;
}

/** Undefined goes back a step. */
export type Step = (setup: Setup, draft: Draft) => Promise<Draft | undefined>;

export function choose<T>(
  { display, signal, place }: Setup,
  title: string,
  options: readonly Option<T>[],
  details?: readonly Styled[],
): Promise<T | undefined> {
  const onEscape = { value: undefined, hint: "back" };
  return display.ask(signal, choice<T | undefined>({ title, aside: place, details, options, onEscape }));
}

export function write(
  { display, signal, place }: Setup,
  field: Omit<TextField, "escapeHint">,
): Promise<string | undefined> {
  return display.ask(signal, textField({ ...field, aside: place, escapeHint: "back" }));
}

export async function waiting<T>({ display }: Setup, what: string, work: Promise<T>): Promise<T> {
  using _live = display.follow({ view: () => ["", [spinner(Date.now()), " ", bold(what)]], bindings: () => [] });
  return await work;
}
