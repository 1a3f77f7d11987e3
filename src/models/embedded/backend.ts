// Runs a GGUF model in this process, on node-llama-cpp's build of llama.cpp.
import type { Llama, LlamaContextSequence, LlamaModel } from "node-llama-cpp";
import { join } from "node:path";
import { CraError, GenerationError, messageOf, throwIfInterrupted } from "../../core/errors.ts";
import { cacheDir } from "../../core/locations.ts";
import { type Backend, type Chunk, type OpenOptions, requireWindow } from "../backend.ts";
import { billionsOf, profileOf, type Render, renderedCalling, variablesFor, withRendered } from "../profile.ts";
import type { Profile } from "../traits.ts";
import type { ModelSettings } from "../types.ts";
import { startEngine } from "./engine.ts";
import { canHold } from "./call-hold.ts";
import { generate } from "./generation.ts";
import { findModelFile } from "./model-file.ts";
import { Prompter } from "./prompt.ts";
import { recite } from "./recitation.ts";
import { freeCores } from "./threads.ts";

export async function openEmbedded(options: OpenOptions): Promise<Backend> {
  const { run, settings } = options;
  const complaints: string[] = [];
  // The engine starts first, so that nothing is downloaded for a machine that cannot run it.
  const { engine, llama } = await startEngine(run, complaints);
  const explain = (cause: unknown, signal: AbortSignal): CraError => {
    throwIfInterrupted(signal);
    if (cause instanceof CraError) return cause;
    const problem = [messageOf(cause), complaints[0] ?? ""].join(" ").trim();
    return new GenerationError(`Could not run ${settings.name}: ${problem}`, {
      hint: "Check that it is a whole GGUF model. If memory is short, lower --context-window or use a smaller model.",
      cause,
    });
  };
  const giveUp = async (cause: unknown): Promise<never> => {
    await llama.dispose();
    throw explain(cause, run.signal);
  };
  const sequence = await loadModel(llama, options).catch(giveUp);
  const prompter = new Prompter(sequence.model);
  const profile = await describe(sequence.model, prompter, settings).catch(giveUp);
  let queue = Promise.resolve();

  return {
    provider: "embedded",
    capabilities: { prefill: true, constrain: true, recite: true },
    profile,
    resumes: profile.markup !== undefined,
    takesTools: true,
    holdsCalls: canHold,
    count: (messages, prefill, _call, tools) =>
      Promise.resolve(prompter.tokens(profile, { messages, tools, prefill, think: settings.think }).length),
    async *stream(request, signal): AsyncGenerator<Chunk> {
      // There is one sequence, so calls take turns.
      const [earlier, turn] = [queue, Promise.withResolvers<void>()];
      queue = turn.promise;
      await earlier;
      try {
        const prompt = prompter.tokens(profile, request);
        yield* request.recite
          ? recite(sequence, prompt, request, signal)
          : generate(engine, sequence, prompt, request, signal);
      } catch (cause) {
        throw explain(cause, signal);
      } finally {
        turn.resolve();
      }
    },
    close: () => llama.dispose(),
  };
}

async function describe(model: LlamaModel, prompter: Prompter, settings: ModelSettings): Promise<Profile> {
  const { metadata: { general, tokenizer }, fullTensorInfo = [] } = model.fileInfo;
  const sizes = fullTensorInfo.map(({ dimensions }) =>
    dimensions.reduce<number>((size, side) => size * Number(side), 1)
  );
  const profile = profileOf(settings, {
    template: tokenizer.chat_template,
    architecture: general.architecture,
    origin: general.name,
    billions: billionsOf(sizes.reduce((sum, size) => sum + size, 0)),
  });
  const render: Render = (messages, think, prefill = "", _call, tools) =>
    Promise.resolve(prompter.render({ messages, tools }, variablesFor(profile, think)) + prefill);
  const rendered = await withRendered(profile, render);
  const calling = await renderedCalling(profile, async (...asked) => {
    try {
      return await render(...asked);
    } catch {
      return undefined;
    }
  });
  // A template may speak of tools and yet not list those that it is given.
  const tools = calling || profile.tools?.source === "config"
    ? profile.tools
    : { value: false, source: "template" as const };
  return { ...rendered, tools, calling: calling ?? { way: "text" } };
}

async function loadModel(llama: Llama, options: OpenOptions): Promise<LlamaContextSequence> {
  const { run, settings, budget } = options;
  const modelPath = await findModelFile(run, settings, join(cacheDir(), "models"));
  const model = await llama.loadModel({
    modelPath,
    loadSignal: run.signal,
    gpuLayers: { fitContext: { contextSize: budget.maxTokens } },
  });
  requireWindow(options, model.trainContextSize);
  llama.maxThreads = Math.min(llama.cpuMathCores, await freeCores());
  return (await model.createContext({ contextSize: budget.maxTokens, createSignal: run.signal })).getSequence();
}
