// What is to be renamed, as something that can tell its own places from those of its namesakes.
import type { Hierarchy } from "./hierarchy.ts";
import type { Modules } from "./modules.ts";
import type { Receivers } from "./receivers.ts";
import type { Declaration, Place, Source } from "./sources.ts";

export type Verdict = "same" | "other" | "doubt";

export interface Surroundings {
  readonly name: string;
  /** Those of the symbol's own family of languages. */
  readonly sources: readonly Source[];
  readonly modules: Modules;
  readonly hierarchy: Hierarchy;
  readonly receivers: Receivers;
}

export interface CodeSymbol {
  readonly target: Declaration;
  /** For a mention in code. Each half of a shorthand is asked about by itself, as a key and as a bare name. */
  verdictOn(place: Place): Promise<Verdict>;
  /** For `qualifier.name` in a text that has no imports to go by. Undefined if the qualifier says nothing. */
  verdictOnQualified(qualifier: string): Verdict | undefined;
  /** Whether a declaration of the new name would collide with the symbol's. */
  collidesWith(declaration: Declaration): Promise<boolean>;
}

/** Members of the languages' own collections, strings and files, which any value of unknown type may have. */
const COMMON = new Set(
  `add all any append apply args at bind body build call cancel clear clone close code collect compare concat connect
  contains content copy count create data decode delete each emit empty encode end entries equals err error exists extend
  fetch filter find first flush foreach format get group has hash id includes index init insert is_empty isempty items
  iter join json key keys last len length list load lock log lower map match max message min name new next now on open
  parse path pop print push put read reduce remove repeat replace reset resolve reverse run search seek send set size
  slice sort split start status stop string strip sum take test text then time title to_s to_string tostring trim type
  unlock unwrap update upper url value values wait write`.split(/\s+/),
);

export function isCommonName(name: string): boolean {
  return COMMON.has(name.toLowerCase());
}
