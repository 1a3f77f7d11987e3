// The sandbox's settings: their defaults, and which values ask for more than those.
import { availableParallelism, totalmem } from "node:os";
import process from "node:process";
import type { SandboxLimits } from "../core/sandbox-report.ts";
import { pickSettings, type SettingName, type Settings } from "./settings.ts";

export const SANDBOX_SETTINGS = [
  "sandbox",
  "sandbox_read",
  "sandbox_write",
  "sandbox_network",
  "sandbox_max_processes",
  "sandbox_max_memory_mb",
  "sandbox_max_file_mb",
] as const satisfies readonly SettingName[];

export type SandboxSettings = Pick<Settings, typeof SANDBOX_SETTINGS[number]>;

const MB = 2 ** 20;

export function sandboxSettingsOf(settings: Settings): SandboxSettings {
  return pickSettings(settings, (name) => SANDBOX_SETTINGS.some((ours) => ours === name));
}

export function sandboxLimits(settings: SandboxSettings): SandboxLimits {
  const memory = Math.min(totalmem(), process.constrainedMemory?.() || Infinity) / MB;
  return {
    processes: settings.sandbox_max_processes ?? Math.max(1_024, 32 * availableParallelism()),
    // Half of the machine's, but most of a small one's.
    memory_mb: settings.sandbox_max_memory_mb ?? Math.floor(Math.max(memory / 2, Math.min(8_192, 0.85 * memory))),
    file_mb: settings.sandbox_max_file_mb ?? 8_192,
  };
}

/** Whether this is a value of the sandbox's that allows no more than the default, and so needs nobody's word. */
export function loosensNothing(name: SettingName, settings: Settings): boolean {
  const isWithin = (limit: keyof SandboxLimits): boolean => sandboxLimits(settings)[limit] <= sandboxLimits({})[limit];
  switch (name) {
    case "sandbox":
      return settings.sandbox !== "off";
    case "sandbox_network":
      return !settings.sandbox_network;
    case "sandbox_read":
    case "sandbox_write":
      return !settings[name]?.length;
    case "sandbox_max_processes":
      return isWithin("processes");
    case "sandbox_max_memory_mb":
      return isWithin("memory_mb");
    case "sandbox_max_file_mb":
      return isWithin("file_mb");
    default:
      return false;
  }
}
