/** Stands in the place of whatever the gate holds back. It never spans lines, so line numbers hold. */
export const REDACTED: string = "[redacted]";

export interface TextSpan {
  readonly start: number;
  readonly end: number;
}

/** What all text passes on its way to a model, a log or an export. Until `open` ends, it knows no file and no shape. */
export interface TextGate {
  /** Reads the repository's secrets and the rules for shapes. Only the first call does any work. */
  open(): Promise<void>;
  /** Also reads what git holds of withheld files, which a model's shell can print. */
  openHistory(): Promise<void>;
  /** Uses a wait, such as that for a reply, for reading that would otherwise hold up a later text. */
  readAheadDuring<Result>(wait: Promise<Result>): Promise<Result>;
  /** The text without secrets, and without the lines of withheld files. */
  clean(text: string): string;
  /** The same for each string in a JSON value, but for those under the key `exact`. */
  cleanAll<Value>(value: Value, exact?: string): Value;
  /** What `clean` replaces, in order. */
  find(text: string): TextSpan[];
  /** For a line of output that is yet to be parsed or cut: it loses its secrets, and stays even if it is withheld. */
  redact(line: string): string;
  /** Notes lines that a model has written into a file, which are no longer a withheld file's alone. */
  admit(text: string): void;
  isWithheld(path: string): boolean;
}
