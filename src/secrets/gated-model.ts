import type { TextGate } from "../core/text-gate.ts";
import type { GenerateRequest, Message, Model, Reply, WeighedToken } from "../models/types.ts";

/** A model that hears only what has passed the gate. Its caller gets back its own words where it supplied them. */
export function gatedModel(model: Model, gate: TextGate): Model {
  const { provider, name, capabilities, profile, concurrency } = model;
  // A protocol may have signed the reasoning that it wants back.
  const pass = async <Value extends { readonly messages: readonly Message[] }>(value: Value): Promise<Value> => {
    await gate.openHistory();
    return gate.cleanAll(value, "replay");
  };
  return {
    provider,
    name,
    capabilities,
    profile,
    concurrency,
    async countPrompt(messages, prefill, call, tools): Promise<number> {
      const sent = await pass({ messages, prefill, tools });
      return model.countPrompt(sent.messages, sent.prefill, call, sent.tools);
    },
    async generate(request, call): Promise<Reply> {
      const sent = await pass({ ...request });
      return inCallersWords(await gate.readAheadDuring(model.generate(sent, call)), request, sent);
    },
    close: () => model.close(),
  };
}

function inCallersWords(reply: Reply, asked: GenerateRequest, sent: GenerateRequest): Reply {
  if (asked.recite !== sent.recite && reply.text === `${sent.prefill ?? ""}${sent.recite}`) {
    return respelt(reply, `${asked.prefill ?? ""}${asked.recite}`);
  }
  if (asked.prefill !== sent.prefill && reply.text.startsWith(sent.prefill!)) {
    return respelt(reply, asked.prefill + reply.text.slice(sent.prefill!.length));
  }
  const choice = asked.choices?.[sent.choices!.indexOf(reply.text)];
  return choice === undefined ? reply : { ...reply, text: choice };
}

/** The gate keeps lines in their places, so the odds hold for each line that it left alone. */
function respelt(reply: Reply, text: string): Reply {
  const [sent, real] = [reply.text.split("\n"), text.split("\n")];
  const move = (token: WeighedToken): WeighedToken[] => {
    const line = reply.text.slice(0, token.at).split("\n").length - 1;
    const shift = real.slice(0, line).join("").length - sent.slice(0, line).join("").length;
    return sent[line] === real[line] ? [{ ...token, at: token.at + shift }] : [];
  };
  return { ...reply, text, ...reply.tokens && { tokens: reply.tokens.flatMap(move) } };
}
