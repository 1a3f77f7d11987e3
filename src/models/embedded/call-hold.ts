// Holds the embedded model's calls to the tools. A grammar costs time on every token, so it starts only with a call.
import type * as engine from "node-llama-cpp";
import type { BackendRequest } from "../backend.ts";
import { CALL_TAG } from "../tools/conversation.ts";
import { nameGrammar, openedGrammar, replyGrammar } from "../tools/grammar.ts";
import { isQuoted } from "../tools/text-calls.ts";
import type { Calling } from "../traits.ts";

type Start = () => engine.LlamaGrammarEvaluationState;

const OPENED = new RegExp(`${CALL_TAG.open}\n?$`);
const NAMED = /<function=[^>]*>/;

export function canHold({ spelling }: Calling): boolean {
  return spelling === "json" || spelling === "tags";
}

export class CallHold {
  /** For the next token. */
  state: engine.LlamaGrammarEvaluationState | undefined;
  #heldFrom = 0;

  private constructor(private readonly opened: Start, whole: Start | undefined, private readonly isNameOnly: boolean) {
    this.state = whole?.();
  }

  static async of(
    { LlamaGrammarEvaluationState }: typeof engine,
    model: engine.LlamaModel,
    { heldTo: tools, mustCall, oneCall, calling }: BackendRequest,
  ): Promise<CallHold | undefined> {
    if (!tools) return undefined;
    const start = async (source: string): Promise<Start> => {
      const grammar = await model.llama.createGrammar({ grammar: source });
      return () => new LlamaGrammarEvaluationState({ model, grammar });
    };
    const isNameOnly = calling?.spelling === "tags";
    const [opened, whole] = isNameOnly
      ? [nameGrammar(tools, ""), nameGrammar(tools, CALL_TAG.open)]
      : [openedGrammar(tools, oneCall), replyGrammar(tools, true, oneCall)];
    return new CallHold(await start(opened), mustCall ? await start(whole) : undefined, isNameOnly);
  }

  /** `written` is the reply so far. */
  follow(written: string): void {
    if (this.state) {
      if (this.isNameOnly && NAMED.test(written.slice(this.#heldFrom))) this.state = undefined;
      return;
    }
    const at = written.search(OPENED);
    const before = written.slice(0, at);
    const isInArgument = before.lastIndexOf("<parameter=") > before.lastIndexOf("</parameter>");
    if (at < 0 || isInArgument || before.endsWith("`") || isQuoted(before, "")) return;
    [this.state, this.#heldFrom] = [this.opened(), at];
  }
}
