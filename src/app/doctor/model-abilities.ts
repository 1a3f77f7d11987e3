// What a model that answers can do, and what `solve` will make of that.
import type { Settings } from "../../config/settings.ts";
import { canUseTools, copiesCode, modelSize } from "../../context/model-size.ts";
import { ownFailure } from "../../core/errors.ts";
import type { BudgetConfig } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import type { Calling, Known } from "../../models/traits.ts";
import { askBriefly, type Trial, TRIALS } from "../../models/trials.ts";
import type { Model, Reply } from "../../models/types.ts";
import { formatFor } from "../../solve/strategies/choice.ts";
import { type Findings, ok, skipped, type Verdict, warning } from "./finding.ts";

const SOURCES: Readonly<Record<Known<unknown>["source"], string>> = {
  config: "by the config",
  server: "by its server",
  template: "by its template",
  name: "by its name",
};

const WAYS: Readonly<Record<Calling["way"], string>> = {
  native: "tools travel in its server's own fields",
  strict: "tools travel in its server's own fields, one call to a turn",
  listed: "its template lists tools but drops calls, so calls travel as text",
  text: "tools travel as text",
};

/** `answer` is its reply to a plain question. `budget` is the user's, if they have set one. */
export async function checkAbilities(
  run: RunContext,
  settings: Settings,
  model: Model,
  answer: Reply,
  budget: BudgetConfig | undefined,
): Promise<Findings> {
  const offered = { ...model.capabilities };
  const trials: [Trial["name"], Verdict][] = [];
  for (const trial of TRIALS) trials.push([trial.name, await tryOut(run, model, trial, offered)]);
  return {
    traits: checkTraits(model),
    thinking: checkThinking(model, answer, settings.think),
    ...Object.fromEntries(trials),
    format: ok(describeMode(model, settings, budget)),
  };
}

function checkTraits({ name, provider, profile }: Model): Verdict {
  const { billions, family, tools, calling } = profile ?? {};
  const told = <T>(known: Known<T> | undefined, words: (value: T) => string): string[] =>
    known
      ? [
        `${words(known.value)}, ${
          provider === "embedded" && known.source === "server" ? "by its file" : SOURCES[known.source]
        }`,
      ]
      : [];
  const traits = [
    ...billions ? told(billions, (value) => `${Number(value.toPrecision(2))}B parameters`) : ["size unknown"],
    ...told(family, (value) => `of the ${value} family`),
    ...tools ? told(tools, (value) => value ? "takes tools" : "takes no tools") : ["not known to take tools"],
    ...calling ? [WAYS[calling.way]] : [],
  ].join("; ");
  return billions
    ? ok(traits)
    : { ...ok(traits), fix: `If it has 10B parameters or fewer, set billions under ${tableOf(name)}.` };
}

function checkThinking({ name, profile }: Model, { reasoning }: Reply, isAsked: boolean | undefined): Verdict {
  const known = profile?.thinking;
  const by = known ? `, ${SOURCES[known.source]}` : "";
  if (known?.value === "always") return ok(`It always thinks${by}. Each call leaves room for that.`);
  if (!reasoning.trim()) {
    if (known?.value === "never") return ok(`It cannot think${by}.`);
    return ok(isAsked ? "It may think, and answered without." : `Off${known ? "; --think turns it on" : ""}.`);
  }
  if (isAsked) return ok("On, and kept apart from the answer.");
  return warning(
    "It thinks though it was asked not to, which costs time.",
    `Under ${tableOf(name)}, name its template's switch, or set thinking = "always".`,
  );
}

/** An aid that fails is a warning, since `solve` goes on without it. */
async function tryOut(run: RunContext, model: Model, trial: Trial, offered: Model["capabilities"]): Promise<Verdict> {
  const { aid, subject } = trial;
  const key = aid === "recite" ? "prefill" : aid;
  if (!offered[aid]) {
    return skipped(
      `It is not asked for ${subject}: ${model.profile?.without[key] ?? "its server does not offer that"}.`,
    );
  }
  if (!model.capabilities[aid]) return skipped(`It is not asked for ${subject}, after the failure above.`);
  const notes: string[] = [];
  const emit: RunContext["emit"] = (event) => event.type === "warning" ? notes.push(event.message) : run.emit(event);
  const reply = await askBriefly(model, trial.request, { ...run, emit }).catch((error) =>
    void notes.push(ownFailure(error))
  );
  if (reply && model.capabilities[aid] && trial.passes(reply)) return ok(`It takes ${subject}.`);
  return warning(
    notes.at(-1) ?? `It did not keep to ${subject}.`,
    aid === "recite"
      ? "Update the server, for a tiny model to proofread."
      : `Update the server, or set ${key} = false under ${tableOf(model.name)}.`,
  );
}

function describeMode(
  model: Model,
  { mode = "auto", edit_format: format = "auto" }: Settings,
  budget?: BudgetConfig,
): string {
  if (mode === "agent") return "The agent, as mode says.";
  const pipeline = describeFormat(model, format);
  if (mode === "pipeline" || format !== "auto" || modelSize(model) === "tiny") return pipeline;
  if (!model.profile?.tools?.value) {
    return `${pipeline} It is not known to take tools; --mode agent gives it them even so.`;
  }
  return !budget || canUseTools(model, budget, "")
    ? `The agent, since it takes tools. Where tests fail, the pipeline goes first, in the ${
      formatFor(modelSize(model))
    } format.`
    : `${pipeline} The window leaves too little room for the agent.`;
}

function describeFormat(model: Model, asked: string): string {
  if (asked !== "auto") return `The pipeline, in the ${asked} format, as edit_format says.`;
  const size = modelSize(model);
  const reason = !model.profile?.billions ? "its size is unknown" : {
    tiny: "it has 3B parameters or fewer",
    small: "it has 10B parameters or fewer",
    large: "it has over 10B parameters",
  }[size];
  const proofreads = size === "tiny" && model.capabilities.recite;
  return `The pipeline, in the ${formatFor(size)} format, since ${reason}.` +
    (proofreads ? ` It proofreads ${copiesCode(model) ? "first" : "where a rewrite fails"}.` : "");
}

function tableOf(name: string): string {
  return `[models.${JSON.stringify(name)}] in the config`;
}
