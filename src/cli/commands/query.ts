import { QUERY } from "../../app/requests.ts";
import { queryLines } from "../../present/query-text.ts";
import { type Command, type Outcome, requestOf } from "../command.ts";
import { QUERY_USAGE, readQuestion } from "../questions.ts";

export const command: Command = {
  arguments: { "<question>": QUERY_USAGE, "[subject...]": "the name, path or text to look up" },
  flags: QUERY.options,
  examples: [
    "cra query symbol Cart.total",
    "cra query dependents shop/cart.py",
    'cra query search "rounding of tax" --format json',
  ],
  async run(invocation): Promise<Outcome> {
    const request = { ...readQuestion(invocation.args), ...requestOf(invocation, QUERY) };
    const result = await (await invocation.project()).query(request, invocation.call);
    const text = queryLines(result);
    if (text.length === 0) invocation.reporter.note("Nothing found.");
    return { json: result, text };
  },
};
