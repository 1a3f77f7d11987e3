// Where the task's own words find little, a model turns it into words of the code, and the files are ranked again.
import { ownFailure } from "../../core/errors.ts";
import { isStopWord } from "../../knowledge/stop-words.ts";
import { termsOfWord, wordsOf } from "../../knowledge/terms.ts";
import { fitPrompt } from "../../models/fit-prompt.ts";
import { nominalBillions } from "../../models/size.ts";
import type { Model } from "../../models/types.ts";
import type { Repository } from "../evidence/repository.ts";
import { drawMap } from "../map/map.ts";
import { wholeCode } from "../map/whole-code.ts";
import { isGuess, isSweep, type RetrievalState, type Stage, type StageContext } from "../stage.ts";
import { needsTranslating, scopeInAnyLanguage, speaksOfCode } from "./any-language.ts";
import { taskInBrief } from "./task-in-brief.ts";

const INSTRUCTIONS = "You help to find the code that a task is about. You do not do the task.";
const REQUEST = "Give up to ten search words for that code: the task's key terms in English, and the names that " +
  "its functions or classes probably have. Answer with only the words, on one line.";
const MAP_TOKENS = 400;
const MAX_REPLY_TOKENS = 60;
const MAX_WORDS = 16;
const MAX_REPLY_LENGTH = 2_000;
/** What a reply says of itself, and of being unable to reply. */
const TALK =
  /^\W*((here (are|is) )?[\w ]{0,30}(search (words|terms)|key ?words)[\w ]{0,30}"?:|(I'm |I am )?sorry\b.*|I (can(no|')t|am unable)\b.*)/gim;
/** A tiny model chooses among a few definitions, however many fit. */
const TINY = { billions: 3, definitions: 9 } as const;

export const searchWords: Stage = {
  name: "words",
  needsModel: true,
  async isNeeded(state: RetrievalState, context: StageContext): Promise<boolean> {
    const { request, repository, pins } = context;
    if (request.searchWords !== undefined || request.isAboutTheWhole || pins.length > 0) return false;
    if (isGuess(state, context) && !usesOwnNames(state, context)) {
      return repository.files.length > 0 && !seesAllCode(context);
    }
    return !isSweep(state) && await needsTranslating(state, context);
  },
  async run(state: RetrievalState, context: StageContext): Promise<RetrievalState> {
    const { run, request, repository } = context;
    // Where all of the code can be shown, to doubt the ranking is enough.
    if (seesAllCode(context)) return { ...state, isWeak: true };
    const reply = await ask(request.model!, context).catch((error) => {
      run.emit({ type: "warning", message: `The model gave no search words: ${ownFailure(error)}` });
      return "";
    });
    const searchWords = (await knownWords(reply, repository)).join(" ");
    if (!searchWords) return { ...state, isWeak: true, searchWords };
    run.emit({ type: "notice", message: `Searching by the model's words too: ${searchWords}` });
    const ranked = await scopeInAnyLanguage.run(state, { ...context, request: { ...request, searchWords } });
    return { ...ranked, searchWords };
  },
};

/** Such a task is in doubt because much matches it, and more words do not mend that. */
function usesOwnNames({ isTied, ranking }: RetrievalState, { request }: StageContext): boolean {
  if (!isTied) return false;
  const said = new Set(wordsOf(request.task.split("\n", 1)[0]).filter((word) => !isStopWord(word)));
  return speaksOfCode(request) ||
    ranking.some(({ source }) =>
      source.definitions.some(({ name, kind, parent }) => parent < 0 && kind !== "variable" && said.has(name))
    );
}

function seesAllCode(context: StageContext): boolean {
  const whole = wholeCode(context);
  if (!whole) return false;
  const isTiny = (nominalBillions(context.request.model!) ?? Infinity) <= TINY.billions;
  return !isTiny || whole.files.reduce((sum, { definitions }) => sum + definitions, 0) <= TINY.definitions;
}

async function ask(model: Model, { request, repository }: StageContext): Promise<string> {
  const { budget, exclude } = request;
  // The map gives it the project's own words.
  const sources = await drawMap(repository, { tokens: Math.min(MAP_TOKENS, budget.promptTokens / 3), exclude });
  const parts = { instructions: INSTRUCTIONS, task: taskInBrief(request), sources };
  const { messages } = await fitPrompt(model, budget, { parts, request: REQUEST });
  const maxTokens = Math.min(MAX_REPLY_TOKENS, budget.reservedTokens);
  return (await model.generate({ purpose: "words", messages, maxTokens })).text;
}

/** Whatever the reply's form, those of its words that the repository has. The others could only mislead. */
async function knownWords(reply: string, { knowledge, finder }: Repository): Promise<string[]> {
  const written = reply.slice(0, MAX_REPLY_LENGTH).replace(TALK, "").match(/[\p{L}\p{M}\w]+([./-][\p{L}\p{M}\w]+)*/gu);
  const words = [...new Set(written)].filter((word) => /\p{L}/u.test(word) && !isStopWord(word));
  const termsOf = (word: string): number[] => wordsOf(word).flatMap((part) => termsOfWord(part));
  if (words.length === 0) return [];
  const { text } = await knowledge.matchFiles([...new Set(words.flatMap(termsOf))]);
  return words.filter((word) =>
    finder.find(word).files.length > 0 || termsOf(word).some((term) => text.documentsWith(term).length > 0)
  ).slice(0, MAX_WORDS);
}
