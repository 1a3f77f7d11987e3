// Sends each kind of request, and sees where the reply lands.
import { messageOf } from "../../src/core/errors.ts";
import { createBudget } from "../../src/core/limits.ts";
import type { RunContext } from "../../src/core/run-context.ts";
import { openModel } from "../../src/models/open.ts";
import { askBriefly, TRIALS } from "../../src/models/trials.ts";
import type { Model, ModelSettings, Reply } from "../../src/models/types.ts";
import { type Hosted, WINDOW } from "./hosts.ts";
import { roundTrip } from "./round-trip.ts";
import type { Specimen } from "./specimens.ts";
import { ANSWER, IDEAS } from "./toy-model.ts";

export const COLUMNS: readonly string[] = ["answer", ...TRIALS.map(({ name }) => name), "think", "budget", "tools"];
export const PASSED: string = "yes";
export const NOT_ASKED: string = "–";

const BUDGET = createBudget(WINDOW, 2_048);
const SHORT_THOUGHT = 40;
const IDLE_SECONDS = 20;

function open(run: RunContext, { name, baseUrl }: Hosted, settings?: Partial<ModelSettings>): Promise<Model> {
  const confirmDownload = (): Promise<boolean> => Promise.resolve(false);
  return openModel(run, { name, baseUrl, idleTimeoutSeconds: IDLE_SECONDS, confirmDownload, ...settings }, BUDGET);
}

/** The last column's cell, which on a pass also says how the tools travelled. */
export async function checkTools(run: RunContext, hosted: Hosted): Promise<string> {
  const model = await open(run, hosted);
  return await roundTrip(model).finally(() => model.close()) ?? `${PASSED}, ${model.profile?.calling?.way}`;
}

/** One cell for each other column: `PASSED`, `NOT_ASKED`, or what went wrong. */
export async function checkModel(
  run: RunContext,
  hosted: Hosted,
  { thinking }: Specimen,
): Promise<string[]> {
  async function withModel(
    settings: Partial<ModelSettings>,
    check: (model: Model) => Promise<string[]>,
  ): Promise<string[]> {
    const model = await open(run, hosted, settings);
    return await check(model).finally(() => model.close());
  }
  const answers = (ideas: "none" | "some" | "all") => async (model: Model): Promise<string[]> => [
    await cell(model, {}, ({ text, reasoning, finish }) => {
      const thought = !reasoning.includes(IDEAS[0])
        ? "none"
        : reasoning.includes(IDEAS.at(-1)!.trim())
        ? "all"
        : "some";
      return text.trim() === ANSWER && finish === "complete" && thought === ideas;
    }),
  ];
  const plain = await withModel({}, async (model) => {
    const offered = { ...model.capabilities };
    const cells = await answers(thinking?.isAlways ? "all" : "none")(model);
    for (const { aid, request, passes } of TRIALS) {
      cells.push(
        offered[aid] ? await cell(model, request, (reply) => passes(reply) && !!model.capabilities[aid]) : NOT_ASKED,
      );
    }
    return cells;
  });
  return [
    ...plain,
    ...await withModel({ think: true }, answers(thinking ? "all" : "none")),
    ...thinking ? await withModel({ think: true, thinkBudget: SHORT_THOUGHT }, answers("some")) : [NOT_ASKED],
  ];
}

async function cell(
  model: Model,
  request: Parameters<typeof askBriefly>[1],
  passes: (reply: Reply) => boolean,
): Promise<string> {
  const warnings: string[] = [];
  try {
    const reply = await askBriefly(model, request, {
      emit: (event) => event.type === "warning" && warnings.push(event.message),
    });
    const { text, reasoning, finish } = reply;
    return passes(reply)
      ? PASSED
      : JSON.stringify({ text: text.slice(0, 80), reasoning: reasoning.slice(0, 40), finish, warnings });
  } catch (error) {
    return messageOf(error);
  }
}
