// What a guided set-up needs: what the config lacks, what to propose, and the settings that an answer stands for.
import { CONFIG_FILE } from "../config/config-file.ts";
import {
  proposeBudget,
  PROPOSED_LOOPS,
  proposeReserve,
  proposeTestCommands,
  type TestProposal,
} from "../config/proposals.ts";
import { pathOf, pickSettings, SETTING_NAMES, type Settings } from "../config/settings.ts";
import type { FoundServer } from "../models/discover.ts";
import { isEmbeddedModel } from "../models/names.ts";
import { parseAddress } from "../models/served/address.ts";

export { CONFIG_FILE };
export { discoverServers, type FoundServer, probeServer, serverAddresses } from "../models/discover.ts";
export { DEMO_MODEL, isEmbeddedModel } from "../models/names.ts";
export { type Machine, type Offer, offerModels } from "./model-offer.ts";

export interface PickedModel {
  readonly model: string;
  readonly server?: Pick<FoundServer, "software" | "baseUrl">;
  /** The most that it holds, if known. */
  readonly window?: number;
  /** The window that the memory has room for, if known. */
  readonly room?: number;
}

export interface Chosen {
  readonly settings: Settings;
  /** Running without tests is for one session, and never saved. */
  readonly noTest: boolean;
}

export function isComplete(config: Settings): boolean {
  return missingFrom(config).length === 0 && !!config.max_attempts && config.max_refinement_loops !== undefined;
}

export function missingFrom(config: Settings): ("model" | "window" | "tests")[] {
  const { model, base_url, provider, context_window, reserved_tokens, reserved_output_tokens, test_command } = config;
  return [
    ...model && (base_url || isEmbeddedModel(model, provider)) ? [] : ["model" as const],
    ...context_window && (reserved_tokens ?? reserved_output_tokens) ? [] : ["window" as const],
    ...test_command ? [] : ["tests" as const],
  ];
}

export function proposeLoops(config: Settings): Settings {
  return pickSettings(PROPOSED_LOOPS, (name) => config[name] === undefined);
}

/** `most` is what the model holds, if known. */
export function proposeWindow(config: Settings, most?: number): number {
  return !most && config.context_window || proposeBudget(most).context_window;
}

export async function proposeTests(repo: string, { test_command: saved }: Settings): Promise<TestProposal[]> {
  const found = (await proposeTestCommands(repo)).filter(({ command }) => command !== saved);
  return [...saved ? [{ command: saved, source: CONFIG_FILE }] : [], ...found];
}

/** Each with its key in the config. */
export function configEntries(settings: Settings): [key: string, value: string][] {
  return SETTING_NAMES.filter((name) => name in settings).map((name) => [pathOf(name).join("."), `${settings[name]}`]);
}

/** A provider is named only to outweigh what the config says of an earlier model. */
export function modelSettings({ model, server }: PickedModel, config: Settings): Settings {
  if (!server) return { model, ...(config.base_url || config.provider) && { provider: "embedded" } };
  const hosted = new URL(server.baseUrl).hostname === "api.anthropic.com" ? "anthropic" : "openai";
  const provider = server.software === "Ollama" ? "ollama" : hosted;
  const namesOther = config.provider && (config.provider === "embedded" || config.base_url !== server.baseUrl);
  return { model, base_url: server.baseUrl, ...namesOther && { provider } };
}

/** A saved reserve stays if it suits the new window. */
export function windowSettings(context_window: number, config: Settings): Settings {
  const saved = config.reserved_tokens ?? config.reserved_output_tokens;
  return {
    context_window,
    reserved_tokens: saved && saved <= context_window / 2 ? saved : proposeReserve(context_window),
  };
}

/** What to assume of a server that tells nothing. Undefined if this is no address. */
export function serverAt(address: string): PickedModel["server"] {
  try {
    return { software: "OpenAI-compatible", baseUrl: parseAddress(address).api };
  } catch {
    return undefined;
  }
}
