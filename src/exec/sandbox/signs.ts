// The words in which programs report what a sandbox did to them, and the lines of an output that hold some.

/** An error's code must stand alone: ENOTFOUND is within FileNotFoundError, and EROFS within numberOfSeats. */
const sign = (words: RegExp, ...codes: string[]): RegExp =>
  new RegExp(`${words.source}|(?<![a-z])(${codes.join("|")})(?![a-z])`, "i");

export const SIGNS = {
  readOnly: sign(/read-only file ?system/, "EROFS"),
  refused: sign(
    /permission denied|operation not permitted|\bAccessDenied|resource busy|out of pty devices/,
    "EACCES",
    "EPERM",
    "EBUSY",
  ),
  missing: sign(/no such file|not ?found|nonexistent|does not exist|can't cd|cannot find module/, "ENOENT"),
  offline: sign(
    /network is unreachable|failure in name resolution|name or service not known|nodename nor|could(n't| not) resolve (host|proxy)|unable to resolve host|\bUnknownHostException|network (connectivity is|was) disabled|--offline was specified/,
    "ENETUNREACH",
    "EAI_AGAIN",
    "ENOTFOUND",
    "ENOTCACHED",
  ),
  turnedAway: sign(/connection refused|could(n't| not) connect to|failed to connect/, "ECONNREFUSED"),
  /** A test may only look whether one is there, and then fail in its own words. */
  key: /\/\.(ssh|aws|gnupg|azure|kube|docker|netrc|pgpass|pypirc|npmrc|config\/(gh|gcloud))\b/,
  noProcess: sign(/no such process/, "ESRCH"),
  tooLarge:
    /^file size limit exceeded|\d file size limit exceeded|(Errno 27\]|(?<!Error):) file too large|file too large \(os error|signal: .*(SIGXFSZ|file size limit)/i,
  /** These may have other causes, and name nothing that could be looked up. */
  vague: sign(
    /cross-device|readonly database|unable to open database|no new privileges|must be (setuid|owned by)|bad owner|is not writable|\bE40[13]\b|401 Unauthorized|ENEEDAUTH|host key verification|could not read Username|unable to locate credentials/,
    "EXDEV",
  ),
} as const;

const ANY_SIGN = new RegExp(Object.values(SIGNS).map(({ source }) => source).join("|"), "im");
const MAX_PASSAGES = 400;
const MAX_LINE_CHARS = 2_000;
/** Cargo and others name the path a few lines above the error. */
const LINES_BEFORE = 4;

/** A line with a sign, which comes last, and those before it. */
export type Passage = readonly string[];

export function passagesIn(lines: readonly string[]): Passage[] {
  return lines.flatMap((line, at) => ANY_SIGN.test(line) ? [lines.slice(Math.max(0, at - LINES_BEFORE), at + 1)] : []);
}

/** Keeps the first and the last of an output's passages, in bounded memory. */
export class SignCollector {
  readonly #decoder = new TextDecoder();
  readonly #passages = new Map<string, Passage>();
  #rest = "";

  write(bytes: Uint8Array): void {
    const text = this.#rest + this.#decoder.decode(bytes, { stream: true });
    const end = text.lastIndexOf("\n") + 1;
    this.#scan(text.slice(0, end));
    let start = end;
    for (let lines = 0; lines < LINES_BEFORE && start > 1; lines++) start = text.lastIndexOf("\n", start - 2) + 1;
    this.#rest = text.slice(start).slice(-LINES_BEFORE * MAX_LINE_CHARS);
  }

  end(): Passage[] {
    this.#scan(this.#rest);
    return [...this.#passages.values()];
  }

  #scan(text: string): void {
    if (!ANY_SIGN.test(text)) return;
    for (const passage of passagesIn(text.split("\n"))) {
      const line = passage.at(-1)!.slice(0, MAX_LINE_CHARS);
      if (this.#passages.has(line)) continue;
      if (this.#passages.size === MAX_PASSAGES) this.#passages.delete([...this.#passages.keys()][MAX_PASSAGES / 2]);
      // A copy, since a slice keeps its whole chunk alive.
      const kept = structuredClone(passage.map((one) => one.slice(0, MAX_LINE_CHARS)));
      this.#passages.set(kept.at(-1)!, kept);
    }
  }
}
