import type { Family, Sampling, Thinking } from "./families.ts";
import type { Markup } from "./markup.ts";

export interface Known<T> {
  readonly value: T;
  readonly source: "config" | "server" | "template" | "name";
}

/** `[models."NAME"]` in the config. */
export interface Override {
  readonly family?: string;
  readonly billions?: number;
  readonly thinking?: Thinking;
  /** What opens its reasoning, and what closes it. */
  readonly markers?: readonly string[];
  /** The template's variable that turns thinking on and off. */
  readonly switch?: string;
  readonly prefill?: boolean;
  readonly constrain?: boolean;
  readonly tools?: boolean;
}

/** `json`: JSON in <tool_call>. `tags`: <function=…> in it. `python`: a Python list. `list`: a JSON list. */
export type Spelling = "json" | "tags" | "python" | "list";

/** How tools travel to a model. */
export interface Calling {
  /**
   * `native`: in the protocol's own fields. `strict`: the same, in the plainest shape of conversation. `listed`: the
   * template lists the tools but drops calls, so calls and results are text. `text`: all of it is.
   */
  readonly way: "native" | "strict" | "listed" | "text";
  /** How the model writes a call, where its template shows that. */
  readonly spelling?: Spelling;
}

/** One value for a request with thinking off, and one for a request with it on. */
type ByThinking<T> = Readonly<Record<"off" | "on", T>>;

export interface Profile {
  readonly family?: Known<string>;
  readonly billions?: Known<number>;
  readonly thinking?: Known<Thinking>;
  readonly tools?: Known<boolean>;
  /** Native if absent. */
  readonly calling?: Calling;
  readonly markup?: Markup;
  readonly needsCue?: boolean;
  readonly sampling: Sampling;
  /** For its chat template. */
  readonly variables: ByThinking<NonNullable<Family["off"]>>;
  /** Whether the template leaves the reply inside reasoning. Absent where no rendered prompt could be seen. */
  readonly opens?: ByThinking<boolean>;
  /** Why it is not given an aid that its server offers. */
  readonly without: { readonly prefill?: string; readonly constrain?: string };
}
