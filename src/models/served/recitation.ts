// llama-server gives odds only for tokens that it generates, so a grammar makes it generate the given ones.
import type { Chunk } from "../backend.ts";
import { listAt, numberAt, textAt, valueAt } from "../json.ts";
import { type GenerateRequest, type ModelCall, type Odds, RIVALS } from "../types.ts";
import { RejectedError } from "./failures.ts";
import type { Server } from "./server.ts";

/** `chat` is the request as `/apply-template` takes it. */
export async function* recite(
  server: Server,
  chat: Readonly<Record<string, unknown>>,
  { recite: content, maxTokens }: GenerateRequest,
  signal: AbortSignal,
  call?: ModelCall,
): AsyncGenerator<Chunk> {
  const { model } = chat;
  const prompt = textAt((await server.ask(`${server.root}/apply-template`, chat, call)).json, "prompt");
  const { json } = await server.ask(`${server.root}/tokenize`, { model, content, parse_special: false }, call);
  const tokens = listAt(json, "tokens")?.slice(0, maxTokens);
  if (prompt === undefined || !tokens?.length) return yield { end: "cut_off", usage: { completion: 0 } };
  const grammar = `root ::= ${tokens.map((token) => `<[${token}]>`).join(" ")}`;
  const body = { model, prompt, grammar, n_predict: tokens.length, n_probs: RIVALS, temperature: 0, stream: true };
  try {
    for await (const event of server.stream(`${server.root}/completion`, body, signal)) {
      yield {
        text: textAt(event, "content"),
        odds: oddsOf(valueAt(event, "completion_probabilities", 0)),
        usage: { prompt: numberAt(event, "tokens_evaluated"), completion: numberAt(event, "tokens_predicted") },
        end: valueAt(event, "stop") === true ? "complete" : undefined,
      };
    }
  } catch (error) {
    // An older release has no grammar of tokens.
    if (!(error instanceof RejectedError)) throw error;
    yield { end: "cut_off", usage: { completion: 0 } };
  }
}

function oddsOf(token: unknown): Odds | undefined {
  const logprob = numberAt(token, "logprob");
  const rivals = listAt(token, "top_logprobs")?.map((rival) => (
    { text: textAt(rival, "token") ?? "", logprob: numberAt(rival, "logprob") ?? -Infinity }
  ));
  return logprob === undefined || !rivals ? undefined : { logprob, rivals };
}
