// The one gate between a repository's secrets and whatever reads on: a model, the log, an export.
import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { decodeText } from "../core/decode.ts";
import { isSecretPath } from "../core/path-kinds.ts";
import { REDACTED, type TextGate, type TextSpan } from "../core/text-gate.ts";
import { readPastVersions } from "../git/past-versions.ts";
import { secretFileText, secretsInEnvironment, secretsInFile } from "./known-values.ts";
import { LineIndex } from "./line-index.ts";
import { cellTextOf, readStart, sizeOf } from "./reading.ts";
import { loadShapes, type ShapeFinder } from "./shapes.ts";
import { mapStrings, TextMemo } from "./strings.ts";
import { surveyCheckout } from "./survey.ts";
import { type ValueHit, ValueIndex } from "./value-index.ts";
import type { KnownValue } from "./value-kinds.ts";
import { VisibleFiles } from "./visible-files.ts";
import { WithheldFiles } from "./withheld-files.ts";
import { ignoredPaths, type PathTest } from "./withheld.ts";

interface Hit extends TextSpan {
  readonly origin: string;
}

const PAST = { commits: 1_000, bytes: 1 << 20, bytesOfFile: 256 << 10 } as const;
/** A larger secret file is a bundle of certificates or a state file, and only its lines are withheld. */
const MAX_BYTES_FOR_VALUES = 100_000;
const READING_TURN_MS = 5;

export class Gate implements TextGate {
  readonly #values = new ValueIndex();
  readonly #lines = new LineIndex();
  readonly #visibleValues = new Set<string>();
  readonly #memo = new TextMemo();
  readonly #told = new Set<string>();
  readonly #news: string[] = [];
  #hasDoubtfulValues = false;
  #isIgnored: PathTest | undefined;
  #shapes: ShapeFinder | undefined;
  #withheld: WithheldFiles | undefined;
  #visible: VisibleFiles | undefined;
  #opening: Promise<void> | undefined;
  #openingHistory: Promise<void> | undefined;

  constructor(
    private readonly repo: string,
    env: Readonly<Record<string, string>>,
    private readonly signal?: AbortSignal,
  ) {
    this.learn(secretsInEnvironment(env));
  }

  open(): Promise<void> {
    return this.#opening ??= this.#open();
  }

  openHistory(): Promise<void> {
    return this.#openingHistory ??= this.open().then(async () => {
      for (const { path, bytes } of await readPastVersions(this.repo, this.isWithheld, PAST, this.signal)) {
        this.#learnLines(path, bytes);
      }
      this.#startOver();
    });
  }

  async readAheadDuring<Result>(wait: Promise<Result>): Promise<Result> {
    let isOver = false;
    wait.finally(() => isOver = true).catch(() => {});
    // Without ignored files, hardly any text raises the question of what is visible.
    while (this.#isIgnored && !this.#lines.isEmpty && this.#visible?.isRead === false && !isOver) {
      const deadline = performance.now() + READING_TURN_MS;
      this.#visible.readUntil(() => performance.now() > deadline, "");
      await yieldToEvents();
    }
    return await wait;
  }

  readonly isWithheld = (path: string): boolean => isSecretPath(path) || (this.#isIgnored?.(path) ?? false);

  learn(values: readonly KnownValue[]): void {
    const added = values.flatMap(spellingsOf).filter((value) => this.#values.add(value));
    const isDoubtful = added.some(({ secrecy }) => secrecy !== "always");
    this.#hasDoubtfulValues ||= isDoubtful;
    if (isDoubtful) this.#startOver();
    else if (added.length > 0) this.#memo.clear();
  }

  /** For a gate that is not opened, and only redacts. */
  learnFiles(paths: readonly string[]): void {
    for (const path of paths.filter(isSecretPath)) {
      const size = sizeOf(join(this.repo, path), "follow");
      if (size && size <= MAX_BYTES_FOR_VALUES) this.#learnFile(path, readStart(join(this.repo, path), size));
    }
  }

  readonly clean = (text: string): string => {
    const known = this.#memo.get(text);
    if (known !== undefined) return known;
    const cleaned = this.#blank(text, this.#hits(text));
    this.#memo.set(text, cleaned);
    return cleaned;
  };

  cleanAll<Value>(value: Value, exact?: string): Value {
    let [before, cleaned] = [-1, value];
    // What one string gives away, such as a whole key, may stand shortened in an earlier one.
    for (let pass = 0; pass < 2 && before !== this.#memo.clearings; pass++) {
      before = this.#memo.clearings;
      cleaned = mapStrings(value, this.clean, exact);
    }
    return cleaned;
  }

  find(text: string): TextSpan[] {
    return merged(this.#hits(text));
  }

  readonly redact = (line: string): string => {
    const shaped = this.#shapes?.(line) ?? [];
    this.learn(shaped);
    const values = this.#values.find(line);
    // A test may be named like a setting. Lines with shapes can be many, and each starts the reading over.
    if (shaped.length === 0) this.#visible?.readUntil(() => this.#areSettled(values), line);
    return this.#blank(line, this.#hiddenAmong(values));
  };

  admit(text: string): void {
    if (this.#lines.admit(text)) this.#memo.clear();
  }

  /** What has been held back since the last call, and never before. It holds no value. */
  takeNews(): string[] {
    return this.#news.splice(0);
  }

  async #open(): Promise<void> {
    const { repo } = this;
    const surveying = ignoredPaths(repo).then((rules) => surveyCheckout(repo, this.#isIgnored = rules, this.signal));
    const [survey, shapes] = await Promise.all([surveying, loadShapes()]);
    this.#shapes = shapes;
    this.#withheld = new WithheldFiles(repo, this.isWithheld, (path, bytes) => this.#learnFile(path, bytes));
    this.#withheld.readAtOnce(survey);
    this.#visible = new VisibleFiles(
      repo,
      survey.visible,
      survey.secret.concat(survey.ignored, survey.visible),
      (text) => {
        this.#lines.admit(text);
        if (!this.#hasDoubtfulValues) return;
        for (const { value } of this.#values.findUncut(text)) this.#visibleValues.add(value.text);
      },
    );
    this.#memo.clear();
  }

  #learnFile(path: string, bytes: Uint8Array): void {
    const text = this.#learnLines(path, bytes);
    if (isSecretPath(path) && bytes.length <= MAX_BYTES_FOR_VALUES) this.learn(secretsInFile(path, text));
  }

  /** Returns the file's text. */
  #learnLines(path: string, bytes: Uint8Array): string {
    const text = isSecretPath(path) ? secretFileText(path, bytes) : decodeText(bytes)?.text ?? "";
    this.#lines.add(path, text);
    this.#lines.add(path, cellTextOf(path, text));
    return text;
  }

  #startOver(): void {
    this.#visible?.startOver();
    this.#memo.clear();
  }

  #hits(text: string): Hit[] {
    this.learn(this.#shapes?.(text) ?? []);
    if (this.#withheld?.readNamedIn(text)) this.#startOver();
    const values = this.#values.find(text);
    const lines = this.#lines.find(text);
    this.#visible?.readUntil(
      () => this.#areSettled(values) && !lines.some(({ key }) => this.#lines.has(key)),
      text,
    );
    const fromFiles = [...lines.length > 0 ? this.#lines.find(text) : [], ...this.#withheld?.findPlaced(text) ?? []];
    return [...this.#hiddenAmong(values), ...fromFiles.map((hit) => ({ ...hit, origin: `lines of ${hit.path}` }))];
  }

  /** Whether no visible file that is yet unread could change what becomes of these. */
  #areSettled(values: readonly ValueHit[]): boolean {
    return values.every(({ value }) => value.secrecy === "always" || this.#visibleValues.has(value.text));
  }

  #hiddenAmong(values: readonly ValueHit[]): Hit[] {
    return values.filter(({ value }) => value.secrecy === "always" || !this.#visibleValues.has(value.text))
      .map((hit) => ({ ...hit, origin: hit.value.origin }));
  }

  #blank(text: string, hits: readonly Hit[]): string {
    let [cleaned, done] = ["", 0];
    for (const { start, end, origin } of merged(hits)) {
      cleaned += text.slice(done, start) + REDACTED;
      done = end;
      if (!this.#told.has(origin)) this.#news.push(origin);
      this.#told.add(origin);
    }
    return cleaned + text.slice(done);
  }
}

/** As it is, and as a string literal or a URL has it. */
function spellingsOf(value: KnownValue): KnownValue[] {
  const text = value.text.toWellFormed();
  return [...new Set([text, JSON.stringify(text).slice(1, -1), encodeURIComponent(text)])]
    .filter((text) => !text.includes("\n") && !REDACTED.includes(text) && !text.includes(REDACTED))
    .map((text) => ({ ...value, text }));
}

function merged(hits: readonly Hit[]): Hit[] {
  const spans: Hit[] = [];
  for (const hit of hits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = spans.at(-1);
    if (!last || hit.start > last.end) spans.push(hit);
    else if (hit.end > last.end) spans[spans.length - 1] = { ...last, end: hit.end };
  }
  return spans;
}
