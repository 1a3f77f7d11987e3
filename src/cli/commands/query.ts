import { QUERY } from "../../app/requests.ts";
import { queryLines } from "../../present/query-text.ts";
import type { Command, Invocation } from "../command.ts";
import { callOf, projectOf, requestOf } from "../project.ts";
import { QUERY_USAGE, readQuestion } from "../questions.ts";
import type { Outcome } from "../reporter.ts";

export const command: Command = {
  arguments: { "<question>": QUERY_USAGE, "[subject...]": "the name, path or text to look up" },
  flags: QUERY.options,
  examples: [
    "cra query symbol Cart.total",
    "cra query dependents shop/cart.py",
    'cra query search "rounding of tax" --format json',
  ],
  run: query,
};

async function query(invocation: Invocation): Promise<Outcome> {
  const request = { ...readQuestion(invocation.args), ...requestOf(invocation, QUERY) };
  const result = await (await projectOf(invocation)).query(request, callOf(invocation));
  const text = queryLines(result);
  if (text.length === 0) invocation.reporter.note("Nothing found.");
  return { json: result, text };
}
