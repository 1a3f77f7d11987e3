import { Template } from "@huggingface/jinja";
import type { LlamaModel, Token } from "node-llama-cpp";
import { GenerationError, messageOf } from "../../core/errors.ts";
import { THINK_OPEN } from "../reasoning.ts";
import type { Message } from "../types.ts";

/** A noncharacter, marking a place where the text is split before it is tokenized. */
const BREAK = "\ufdd0";

export interface ChatTokens {
  readonly tokens: Token[];
  /** The template has opened a `<think>` block for the model. */
  readonly thinking: boolean;
}

/** Renders a conversation with the model's own chat template. */
export function buildPrompt(
  model: LlamaModel,
  messages: readonly Message[],
  prefill: string,
  think: boolean,
): ChatTokens {
  const escaped = messages.map(({ role, content }) => ({ role, content: asText(model, content) }));
  const rendered = render(model, escaped, think);
  const tokens = (rendered + asText(model, prefill)).split(BREAK)
    .flatMap((part, index) => model.tokenize(part, true, index > 0 ? "trimLeadingSpace" : undefined));
  const { bos, shouldPrependBosToken } = model.tokens;
  if (shouldPrependBosToken && bos !== null && tokens[0] !== bos) tokens.unshift(bos);
  return { tokens, thinking: !prefill && rendered.trimEnd().endsWith(THINK_OPEN) };
}

function render(model: LlamaModel, messages: readonly Message[], think: boolean): string {
  try {
    const source = model.fileInfo.metadata.tokenizer.chat_template;
    if (!source) throw new Error("it has none");
    return new Template(source).render({
      messages,
      add_generation_prompt: true,
      enable_thinking: think,
      bos_token: model.tokens.bosString ?? "",
      eos_token: model.tokens.eosString ?? "",
    });
  } catch (cause) {
    const [first, second, ...rest] = messages;
    // Some templates refuse a system message.
    if (first?.role === "system" && second) {
      return render(model, [{ role: second.role, content: `${first.content}\n\n${second.content}` }, ...rest], think);
    }
    throw new GenerationError(`Could not use the chat template of ${model.filename}: ${messageOf(cause)}`, {
      hint: "Use an instruction-tuned model, or serve this one with llama-server.",
      cause,
    });
  }
}

/** Breaks up what would be read as a control token, so that a source file cannot end the user's turn. */
function asText(model: LlamaModel, content: string): string {
  let text = content.toWellFormed();
  for (const token of new Set(model.tokenize(text, true))) {
    if (!model.getTokenAttributes(token).control) continue;
    const spelling = model.detokenize([token], true);
    text = text.replaceAll(spelling, () => spelling[0] + BREAK + spelling.slice(1));
  }
  return text;
}
