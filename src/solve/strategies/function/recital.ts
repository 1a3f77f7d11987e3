import type { Prompt } from "../../../models/fit-prompt.ts";
import type { WeighedToken } from "../../../models/types.ts";
import type { TaskModel } from "../task-model.ts";

interface Recital {
  readonly purpose: string;
  /** The end of the prompt's prefill. */
  readonly head: string;
  readonly body: string;
}

/**
 * The odds along `body`, with offsets into `head + body`. Empty if there is no body or no room for the prompt, and
 * undefined if the server gives no odds.
 */
export async function weighCode(
  model: TaskModel,
  prompt: Prompt,
  { purpose, head, body }: Recital,
): Promise<WeighedToken[] | undefined> {
  const fitted = await model.fitWhole(prompt);
  if (!fitted || body.trim() === "") return [];
  const { tokens } = await model.send(fitted, { purpose, recite: body });
  const shift = (fitted.prefill ?? "").length - head.length;
  return tokens?.map((token) => ({ ...token, at: token.at - shift }));
}
