import { Template } from "@huggingface/jinja";
import type { LlamaModel, Token } from "node-llama-cpp";
import { GenerationError, messageOf } from "../../core/errors.ts";
import type { BackendRequest } from "../backend.ts";
import { thoughtMarkup, variablesFor } from "../profile.ts";
import { TextCache } from "../text-cache.ts";
import { chatMessages, chatTools } from "../tools/chat-form.ts";
import type { Conversation } from "../tools/conversation.ts";
import type { Profile } from "../traits.ts";

/** A noncharacter, marking a place where the text is split before it is tokenized. */
const BREAK = "\ufdd0";
/** This Jinja cannot make a string of an object, as SmolLM3's template does of each tool. */
const TOOL_AS_STRING = /\btool\s*\|\s*string\b/g;

/** Makes one model's prompts. A conversation that grows is tokenized only where it is new. */
export class Prompter {
  readonly #escaped = new TextCache<string>();
  readonly #tokenized = new TextCache<Token[]>();
  readonly #source: string | undefined;
  /** Matches before each control token that the template spells, where no token can span a split. */
  readonly #turns: RegExp;
  #template: Template | undefined;

  constructor(private readonly model: LlamaModel) {
    this.#source = model.fileInfo.metadata.tokenizer.chat_template;
    const marks = this.#controlsIn(this.#source ?? "", true).map((mark) => RegExp.escape(mark));
    this.#turns = new RegExp(`(?=${marks.join("|") || "(?!)"})`);
  }

  tokens(
    profile: Profile,
    { messages, tools, prefill = "", think, thought }: Pick<
      BackendRequest,
      "messages" | "tools" | "prefill" | "think" | "thought"
    >,
  ): Token[] {
    const escaped = JSON.parse(
      JSON.stringify(messages),
      (_, value) => typeof value === "string" ? this.#asText(value) : value,
    );
    const start = thought === undefined ? this.#asText(prefill) : thoughtMarkup(profile, think, this.#asText(thought));
    const prompt = this.render({ messages: escaped, tools }, variablesFor(profile, think)) + start;
    const tokens = prompt.split(this.#turns).flatMap((turn) => this.#tokenize(turn));
    const { bos, shouldPrependBosToken } = this.model.tokens;
    if (shouldPrependBosToken && bos !== null && tokens[0] !== bos) tokens.unshift(bos);
    return tokens;
  }

  /** Renders a conversation with the model's own chat template. */
  render({ messages, tools }: Conversation, variables: object): string {
    const { model } = this;
    try {
      if (!this.#source) throw new Error("it has none");
      this.#template ??= new Template(this.#source.replace(TOOL_AS_STRING, "tool | tojson"));
      return this.#template.render({
        messages: chatMessages(messages, { nameKey: "name" }),
        ...tools && { tools: chatTools(tools) },
        add_generation_prompt: true,
        ...variables,
        bos_token: model.tokens.bosString ?? "",
        eos_token: model.tokens.eosString ?? "",
      });
    } catch (cause) {
      const [first, second, ...rest] = messages;
      // Some templates refuse a system message.
      if (first?.role === "system" && second) {
        const joined = { ...second, content: `${first.content}\n\n${second.content}` };
        return this.render({ messages: [joined, ...rest], tools }, variables);
      }
      throw new GenerationError(`Could not use the chat template of ${model.filename}: ${messageOf(cause)}`, {
        hint: "Use an instruction-tuned model, or serve this one with llama-server.",
        cause,
      });
    }
  }

  #tokenize(turn: string): Token[] {
    return this.#tokenized.get(turn) ?? this.#tokenized.set(
      turn,
      turn.split(BREAK).flatMap((part, at) => this.model.tokenize(part, true, at > 0 ? "trimLeadingSpace" : undefined)),
    );
  }

  /** Breaks up what would be read as a control token, so that a source file cannot end the user's turn. */
  #asText(content: string): string {
    const known = this.#escaped.get(content);
    if (known !== undefined) return known;
    let text = content.toWellFormed();
    for (const spelling of this.#controlsIn(text, false)) {
      text = text.replaceAll(spelling, () => spelling[0] + BREAK + spelling.slice(1));
    }
    return this.#escaped.set(content, text);
  }

  /** `standAlone`: only those that take no white space from the text before them. */
  #controlsIn(text: string, standAlone: boolean): string[] {
    const { model } = this;
    return [...new Set(model.tokenize(text, true))].filter((token) => {
      const { control, lstrip } = model.getTokenAttributes(token);
      return control && !(standAlone && lstrip);
    }).map((token) => model.detokenize([token], true));
  }
}
