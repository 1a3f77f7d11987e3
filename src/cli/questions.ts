// Reads the arguments of `cra query`.
import { type QueryRequest, type Question, QUESTIONS } from "../app/requests.ts";
import { didYouMean } from "../config/suggest.ts";
import { UsageError } from "../core/errors.ts";

export { QUESTIONS };

export const QUERY_USAGE: string = Object.entries(QUESTIONS).map(([name, takes]) => takes ? `${name} ${takes}` : name)
  .join(", ");

export function readQuestion([name, ...words]: readonly string[]): QueryRequest {
  const hint = `Ask one of: ${QUERY_USAGE}.`;
  if (!Object.hasOwn(QUESTIONS, name)) {
    throw new UsageError(`Unknown question '${name}'.${didYouMean(name, Object.keys(QUESTIONS))}`, { hint });
  }
  const takes = QUESTIONS[name as Question];
  const fits = takes ? words.join("").trim() !== "" && (takes === "TEXT" || words.length === 1) : words.length === 0;
  if (!fits) throw new UsageError(`\`cra query ${name}\` takes ${takes ? `one ${takes}` : "nothing more"}.`, { hint });
  return { question: name as Question, subject: words.join(" ") };
}
