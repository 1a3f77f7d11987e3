// Opens the model as `solve` would, and asks it for a few words in each way that `solve` does. No other server than the named one is contacted.
import { proposeBudget, proposeReserve } from "../../config/proposals.ts";
import type { Settings } from "../../config/settings.ts";
import { duration, size } from "../../core/format.ts";
import { type BudgetConfig, createBudget } from "../../core/limits.ts";
import type { RunContext } from "../../core/run-context.ts";
import { plural } from "../../core/text.ts";
import { openModel } from "../../models/open.ts";
import { askBriefly } from "../../models/trials.ts";
import { modelSettings } from "../model-pool.ts";
import { failed, type Findings, ok, skipped, type Verdict, warning } from "./finding.ts";
import { checkAbilities } from "./model-abilities.ts";

/** Stands in where the user gave no window, or one that the model does not hold. */
const TRIAL_BUDGET: BudgetConfig = createBudget(1_000, 512);
/** Long enough for a server to load a model, and for a short prompt; a real one may need far longer. */
const IDLE_SECONDS = 120;

type Named = Settings & { readonly model: string };

interface Trial {
  readonly verdict: Verdict;
  /** The least that the server or the model's file admitted to. */
  readonly window?: number;
  readonly abilities?: Findings;
}

export async function checkModel(run: RunContext, settings: Named): Promise<Findings> {
  const { context_window: wanted } = settings;
  let budget = TRIAL_BUDGET;
  let refusal: Verdict | undefined;
  try {
    if (wanted) budget = createBudget(wanted, settings.reserved_tokens ?? proposeReserve(wanted), run.limits);
  } catch (error) {
    refusal = failed(error, run.signal);
  }
  const { verdict, window, abilities } = await tryModel(run, settings, budget);
  if (window !== undefined && window < budget.contextWindow) {
    const trial = await tryModel(run, settings, TRIAL_BUDGET);
    return { model: trial.verdict, window: verdict, ...trial.abilities };
  }
  const unasked = !abilities && skipped("It needs a model that answers.");
  return { model: verdict, window: refusal ?? (unasked || checkWindow(wanted, window)), ...abilities };
}

async function tryModel(run: RunContext, settings: Named, budget: BudgetConfig): Promise<Trial> {
  const windows: number[] = [];
  const least = (stated: readonly number[]): number | undefined => stated.length > 0 ? Math.min(...stated) : undefined;
  let download: number | undefined;
  try {
    const declined = ({ bytes }: { bytes: number }): Promise<boolean> => {
      download = bytes;
      return Promise.resolve(false);
    };
    const model = await openModel(run, {
      ...modelSettings(settings, declined),
      ...budget === TRIAL_BUDGET && { thinkBudget: undefined },
      idleTimeoutSeconds: settings.idle_timeout ?? IDLE_SECONDS,
      onWindow: (tokens) => void windows.push(tokens),
    }, budget);
    try {
      const started = performance.now();
      const answer = await askBriefly(model, {}, run);
      const took = duration(performance.now() - started);
      // After the model's own window, Ollama states the one that it was just asked to load.
      const window = model.provider === "ollama" ? windows[0] : least(windows);
      const verdict = answer.text.trim() ? ok(`${model.name} (${model.provider}) answered in ${took}`) : warning(
        `${model.name} (${model.provider}) gave an empty answer in ${took}.`,
        "If it thinks at length, raise --reserved-tokens. Otherwise check its chat template.",
      );
      const own = budget === TRIAL_BUDGET ? undefined : budget;
      return { verdict, window, abilities: await checkAbilities(run, settings, model, answer, own) };
    } finally {
      await model.close();
    }
  } catch (error) {
    const verdict = download === undefined ? failed(error, run.signal) : warning(
      `${settings.model} is not downloaded yet (${size(download)}).`,
      "The first `cra solve` with it offers the download.",
    );
    return { verdict, window: least(windows) };
  }
}

function checkWindow(wanted: number | undefined, real: number | undefined): Verdict {
  if (real === undefined) {
    return warning(
      "The server does not say how many tokens the model holds.",
      `See that it holds ${
        wanted ?? "your --context-window"
      }. A prompt that it cuts short is noticed, and stops the run.`,
    );
  }
  if (wanted !== undefined) return ok(`${plural(wanted, "token")} asked for, of ${plural(real, "token")}`);
  const { context_window, reserved_tokens } = proposeBudget(real);
  return warning(
    `The model holds ${plural(real, "token")}, and no budget is set.`,
    `Run \`cra init --context-window ${context_window} --reserved-tokens ${reserved_tokens}\`.`,
  );
}
