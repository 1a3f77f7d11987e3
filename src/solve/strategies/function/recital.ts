import type { Prompt } from "../../../models/fit-prompt.ts";
import type { WeighedToken } from "../../../models/types.ts";
import type { TaskModel } from "../task-model.ts";
import type { Abridged } from "./opening.ts";

/**
 * The odds along `body`, with offsets into `head + body`; the prompt's prefill ends with `head`. Empty if there is no
 * body or no room for the prompt, and undefined if the server gives no odds.
 */
export async function weighCode(
  model: TaskModel,
  prompt: Prompt,
  { head, body }: Pick<Abridged, "head" | "body">,
  purpose: string,
): Promise<WeighedToken[] | undefined> {
  const fitted = await model.fitWhole(prompt);
  if (!fitted || body.trim() === "") return [];
  const { tokens } = await model.send(fitted, { purpose, recite: body });
  const shift = (fitted.prefill ?? "").length - head.length;
  return tokens?.map((token) => ({ ...token, at: token.at - shift }));
}
