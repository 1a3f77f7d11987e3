import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { UsageError } from "../../src/core/errors.ts";
import { cacheDir } from "../../src/core/locations.ts";
import { OWN_CRA, type Server } from "./agents.ts";
import type { Tools } from "./environment.ts";
import { type Replay, REPLAYS } from "./replay.ts";

export type Mode = Replay | "cra" | "peer";

export interface Options {
  readonly tasks: string;
  readonly texts?: string;
  readonly clones: string;
  readonly work: string;
  readonly tools: Tools;
  readonly only?: readonly string[];
  readonly limit: number;
  readonly testSeconds: number;
  readonly wholeSuite: boolean;
  readonly modes: readonly Mode[];
  /** `cra`'s own `--mode`, which `craFlags` holds too. */
  readonly craMode?: string;
  /** Of the folder that holds this setting's results. */
  readonly name: string;
  readonly server: Server;
  readonly cra: string;
  readonly craFlags: readonly string[];
  readonly peer: string;
}

const FLAGS = {
  tasks: { type: "string" },
  texts: { type: "string" },
  clones: { type: "string" },
  work: { type: "string" },
  python: { type: "string" },
  uv: { type: "string", default: "uv" },
  environment: { type: "string" },
  only: { type: "string", multiple: true },
  limit: { type: "string" },
  "test-seconds": { type: "string", default: "30" },
  "whole-suite": { type: "boolean", default: false },
  modes: { type: "string" },
  mode: { type: "string" },
  name: { type: "string" },
  model: { type: "string" },
  "base-url": { type: "string" },
  cra: { type: "string", default: OWN_CRA },
  peer: { type: "string" },
} as const;

const MODES: readonly string[] = ["cra", "peer", ...Object.keys(REPLAYS)];
const CRA_MODES: readonly string[] = ["auto", "pipeline", "agent"];

export function readOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({ args, options: FLAGS, allowPositionals: true });
  const { tasks, clones, model = "", "base-url": baseUrl, peer = "", python, uv, environment } = values;
  if (!tasks || !clones) throw wrong("Give --tasks FILE and --clones DIR.");
  if (baseUrl !== undefined && !URL.canParse(baseUrl)) throw wrong(`--base-url ${baseUrl} is no URL.`);
  const modes = values.modes?.split(",") ?? [...model ? ["cra"] : [], ...peer ? ["peer"] : []];
  if (modes.some((mode) => !MODES.includes(mode))) throw wrong(`--modes takes some of ${MODES.join(",")}.`);
  if (modes.includes("cra") && !model) throw wrong("The mode cra needs --model NAME.");
  if (modes.includes("peer") && !peer) throw wrong("The mode peer needs --peer COMMAND.");
  const { mode } = values;
  if (mode !== undefined && !CRA_MODES.includes(mode)) {
    throw wrong(`--mode takes one of ${CRA_MODES.join(", ")}. --modes chooses what is run.`);
  }
  const wholeSuite = values["whole-suite"];
  return {
    tasks,
    texts: values.texts,
    clones,
    work: resolve(values.work ?? join(cacheDir(), "bench-issues")),
    tools: { python, uv, environment: environment && resolve(environment) },
    only: values.only,
    limit: positive("limit", values.limit ?? "Infinity"),
    testSeconds: positive("test-seconds", values["test-seconds"]),
    wholeSuite,
    modes: [...new Set(modes)] as Mode[],
    name: encodeURIComponent(
      values.name ?? `${model || "no-model"}${mode ? `-${mode}` : ""}${wholeSuite ? "-whole-suite" : ""}`,
    ),
    server: { model, baseUrl },
    cra: values.cra,
    craMode: mode,
    craFlags: [...mode ? [`--mode=${mode}`] : [], ...positionals],
    peer,
  };
}

function positive(flag: string, text: string): number {
  if (Number(text) > 0) return Number(text);
  throw wrong(`--${flag} takes a number above 0, not "${text}".`);
}

function wrong(message: string): UsageError {
  return new UsageError(message, { hint: "docs/real-issues.md describes the flags." });
}
