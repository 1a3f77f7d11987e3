// The part of an attempt that is no rewritten definition: files written as text, and edits that a reply gave unasked.
import { clip, fenced, paragraphs, section } from "../../../core/prompt-text.ts";
import { countTokens } from "../../../core/tokens.ts";
import { textOf } from "../../../edits/guard/tree.ts";
import { editsFromDefinitions } from "../../../edits/from-definitions.ts";
import { factsOf, mentions } from "../../../edits/text/source.ts";
import type { DefinitionRewrite, EditChanges, EditOutcome } from "../../../edits/types.ts";
import { languageOf } from "../../../languages/registry.ts";
import { type Answer, applyAnswer, include, onTopOf, readAnswer } from "../files/answer.ts";
import { isSource } from "../files/file-names.ts";
import { type Lead, visible } from "../files/leads.ts";
import { askForPath, fileIn } from "../files/name-file.ts";
import { writeFile } from "../files/write-file.ts";
import { addImports } from "../own-test/add-test.ts";
import { codeIn } from "../source-lines.ts";
import type { Attempt, Proposal } from "../strategy.ts";
import type { Candidate } from "./candidates.ts";

/** Why the attempt ends here. */
export type Setback = Proposal["outcome"] | undefined;

const SHOWN_FILE_TOKENS = 400;

export class TextEdits {
  /** The files that this attempt set out to write. */
  readonly paths: string[] = [];
  /** Whether a reply gave its own edits, which stand for the whole task. */
  isAnswered: boolean = false;

  /** `edit` starts as that of an earlier, partial success. */
  constructor(
    private readonly attempt: Attempt,
    private readonly ranked: readonly Candidate[],
    public edit?: EditChanges,
  ) {}

  has(path: string): boolean {
    return this.edit?.changes.some((change) => change.path === path) ?? false;
  }

  /** The new source files, which a definition may need to import. */
  get modules(): { readonly path: string; readonly code: string }[] {
    return (this.edit?.changes ?? []).filter(({ path, before, after }) => !before && after && isSource(path))
      .map(({ path, after }) => ({ path, code: textOf(after) }));
  }

  /** Those, for a prompt. */
  get shown(): string {
    const blocks = this.modules.map(({ path, code }) =>
      `${path}\n${fenced(clip(code, SHOWN_FILE_TOKENS), languageOf(path))}`
    );
    return section("Already written:", paragraphs(...blocks));
  }

  /** The same beside a definition. Shown their code, a tiny model would write them again. */
  async shownForRewrite(): Promise<string> {
    if (this.attempt.size !== "tiny") return this.shown;
    const sentences = await Promise.all(this.modules.map(async ({ path, code }) => {
      const { definitions } = await factsOf(languageOf(path), code.split("\n"));
      const heads = definitions.filter(({ exported }) => exported).map(({ signature }) => `\`${signature}\``);
      return clip(`${path} is written already, with ${heads.join(", ") || "all that it needs"}.`, SHOWN_FILE_TOKENS);
    }));
    return sentences.join("\n");
  }

  async write(files: readonly Lead[]): Promise<Setback> {
    for (const file of files) {
      // A reply may have given more files than it was asked for.
      if (this.paths.includes(file.path)) continue;
      this.paths.push(file.path);
      const setback = this.#take(
        await writeFile(this.attempt, { file, base: this.edit, sources: this.#sourcesFor(file) }),
      );
      if (setback) return setback;
    }
  }

  /** The model names the file first. */
  async writeUnnamed(): Promise<Setback> {
    const { scope } = this.attempt;
    const reply = await askForPath(this.attempt);
    const answer = readAnswer(reply, scope);
    if (answer.hasBlocks || answer.files.length > 0) return await this.accept(answer);
    const file = fileIn(reply, scope.paths);
    if (!file) return { kind: "malformed", feedback: "The reply names no file to write." };
    const allowed = await visible(this.attempt, [file]);
    return allowed.length > 0
      ? await this.write(allowed)
      : { kind: "rejected", feedback: `${file.path} is not to be edited.` };
  }

  async accept(answer: Answer): Promise<Setback> {
    return this.#take(await onTopOf(this.edit, this.attempt.scope, (draft) => applyAnswer(draft, answer)));
  }

  /** All as one edit. */
  async with(rewrites: readonly DefinitionRewrite[]): Promise<EditOutcome> {
    const { edit, attempt: { scope } } = this;
    const apart = rewrites.filter(({ path }) => !this.has(path));
    const fix = await editsFromDefinitions(apart, scope);
    if (!edit || fix.kind !== "changes") return edit && fix.kind === "no_change" ? edit : fix;
    return await onTopOf(edit, scope, async (draft) => {
      await include(draft, fix);
      for (const { path, code } of apart) {
        for (const module of this.modules) await addImports(draft, path, module.path, [], codeIn(code).split("\n"));
      }
      return undefined;
    });
  }

  #take(outcome: Proposal["outcome"]): Setback {
    if (outcome.kind === "no_change") return undefined;
    if (outcome.kind !== "changes") return outcome;
    const fresh = outcome.changes.map(({ path }) => path).filter((path) =>
      !this.has(path) && !this.paths.includes(path)
    );
    this.isAnswered ||= fresh.some((path) => this.ranked.some((candidate) => candidate.path === path));
    this.paths.push(...fresh);
    this.edit = outcome;
  }

  /** A tiny model sees the definitions that the task names, or for a new file with none the likeliest. */
  #sourcesFor({ path, isNew, importer }: Lead): string {
    const { size, context, task, allowance } = this.attempt;
    if (size !== "tiny") return paragraphs(context.context, this.shown);
    const others = this.ranked.filter((candidate) => candidate.path !== path);
    const named = others.filter(({ definition }) => mentions(task, definition.name));
    const blocks: string[] = [];
    for (const { path, code } of named.length > 0 || !isNew || importer ? named : others) {
      const block = `${path}\n${fenced(code, languageOf(path))}`;
      if (countTokens(paragraphs(...blocks, block)) <= allowance.related * 2) blocks.push(block);
    }
    const map = isNew && blocks.length === 0 && context.preface;
    return paragraphs(map, section("For reference:", paragraphs(...blocks)), this.shown);
  }
}
