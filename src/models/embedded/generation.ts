import type * as engine from "node-llama-cpp";
import { throwIfInterrupted } from "../../core/errors.ts";
import { type BackendRequest, choiceGrammar, type Chunk, LONGEST_CHARACTER } from "../backend.ts";
import { parseJson } from "../json.ts";
import type { GenerateRequest } from "../types.ts";
import { CallHold } from "./call-hold.ts";

export type Engine = typeof engine;

/** A step of reading cannot be interrupted, so a processor takes small ones. */
const READING_STEP = { cpu: 64, gpu: 512 } as const;

/** Generates one reply, reusing whatever start of the prompt the sequence still holds from the last. */
export async function* generate(
  library: Engine,
  sequence: engine.LlamaContextSequence,
  prompt: readonly engine.Token[],
  request: BackendRequest,
  signal: AbortSignal,
): AsyncGenerator<Chunk> {
  const { model } = sequence;
  const constraint = await grammarFor(model.llama, request);
  let owed = constraint ? "" : lastPrefillToken(model, prompt, request.prefill);
  const tokens = owed ? prompt.slice(0, -1) : [...prompt];
  const grammar = owed ? await model.llama.createGrammar({ grammar: `${choiceGrammar([owed])} .*` }) : constraint;
  const state = grammar && new library.LlamaGrammarEvaluationState({ model, grammar });
  const hold = await CallHold.of(library, model, request);
  const cached = await readAllButLast(sequence, tokens, signal);

  let pending: engine.Token[] = [];
  let written = "";
  let completion = 0;
  const usage = (): Chunk["usage"] => ({ prompt: prompt.length, completion });
  const sampled = sequence.evaluate(tokens.slice(-1), {
    temperature: request.temperature ?? 0,
    topP: request.topP,
    topK: request.topK,
    seed: request.seed,
    grammarEvaluationState: () => constraint || owed ? state : hold?.state,
  });
  for await (const token of sampled) {
    throwIfInterrupted(signal);
    completion++;
    pending.push(token);
    // Control tokens are spelt out, since some models mark their reasoning with them.
    const text = model.detokenize(pending, true, tokens);
    if (!text.endsWith("\ufffd") || pending.length === LONGEST_CHARACTER) {
      yield { text: text.slice(owed.length), usage: usage(), cached };
      owed = owed.slice(text.length);
      tokens.push(...pending);
      pending = [];
      written += text;
      hold?.follow(written);
    }
    // The grammar of a schema lets line breaks follow the value without end.
    if (request.schema && text.includes("\n") && parseJson(written) !== undefined) break;
    if (completion >= request.maxTokens) return yield { end: "cut_off", usage: usage() };
  }
  yield { end: "complete", usage: usage() };
}

async function grammarFor(
  llama: engine.Llama,
  { choices, schema }: GenerateRequest,
): Promise<engine.LlamaGrammar | undefined> {
  if (choices) return await llama.createGrammar({ grammar: choiceGrammar(choices) });
  return schema &&
    await llama.createGrammarForJsonSchema<engine.GbnfJsonObjectSchema>(schema as engine.GbnfJsonObjectSchema);
}

/**
 * A prefill can end inside what the model knows as one token, such as `):` before a line break, which derails it.
 * So the last token is taken back, and the model has to begin with that text in tokens of its own choice.
 */
function lastPrefillToken(
  model: engine.LlamaModel,
  tokens: readonly engine.Token[],
  prefill: string | undefined,
): string {
  const text = model.detokenize(tokens.slice(-1), false, tokens.slice(0, -1));
  return prefill?.endsWith(text) && /^[ -~\t\n]+$/.test(text) ? text : "";
}

/** Returns how many of the tokens the sequence held already. */
export async function readAllButLast(
  sequence: engine.LlamaContextSequence,
  tokens: readonly engine.Token[],
  signal: AbortSignal,
): Promise<number> {
  const known = tokens.slice(0, -1);
  const step = READING_STEP[sequence.model.llama.gpu ? "gpu" : "cpu"];
  await sequence.adaptStateToTokens(known, false);
  const held = sequence.nextTokenIndex;
  for (let at = held; at < known.length; at += step) {
    throwIfInterrupted(signal);
    await sequence.evaluateWithoutGeneratingNewTokens(known.slice(at, at + step));
  }
  return held;
}
