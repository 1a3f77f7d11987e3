// Runs one command under one mechanism, and says what it was denied.
import { messageOf, ValidationError } from "../../core/errors.ts";
import { type Confinement, type Protection, PROTECTIONS } from "../../core/sandbox-report.ts";
import { type Exit, runShell, type ShellOptions } from "../process.ts";
import { type Denial, denialsIn, silentDenial } from "./denials.ts";
import { layOut, type LayoutRequest } from "./layout.ts";
import { type Watcher, watchLimits } from "./limits.ts";
import { realOf } from "./paths.ts";
import { homesOf, keyHomes } from "./places.ts";
import { newWorkFolder } from "./scratch.ts";
import { passagesIn, SignCollector, SIGNS } from "./signs.ts";
import { type Environment, LAUNCH_FAILURE, type Mechanism } from "./types.ts";

export interface EnclosedExit extends Exit {
  readonly denials: readonly Denial[];
  /** Those that some other lines show, such as one test's in a report. */
  denialsIn(lines: readonly string[]): Denial[];
}

type Options = Omit<ShellOptions, "cwd" | "env">;

const KILLED_FOR_FILE_SIZE = 128 + 25;
const BLOCKS_A_MEGABYTE = 2_048;
const HAS_LIMITS = Deno.build.os !== "windows";
/** Otherwise .NET 7 to 9 starts by making a file of 2 TB in memory, and the limit on files kills it. */
const UNDER_LIMITS: Environment = HAS_LIMITS ? { DOTNET_EnableWriteXorExecute: "0" } : {};

/** Without a mechanism only the limits hold. `shown` is the command as its author wrote it. */
export async function runEnclosed(
  command: string,
  shown: string,
  request: LayoutRequest,
  mechanism: Mechanism | undefined,
  options: Options,
): Promise<EnclosedExit> {
  const { site, env, limits } = request;
  await using held = new AsyncDisposableStack();
  const { work } = held.use(newWorkFolder(site.scratch));
  const layout = mechanism && prepare(() => layOut(request, mechanism, work));
  const launcher = layout && held.use(prepare(() => mechanism.launcher(layout)));
  const signs = new SignCollector();
  let watcher: Watcher | undefined;
  let start: string | undefined;
  const sizeLimit = HAS_LIMITS ? `ulimit -f ${limits.file_mb * BLOCKS_A_MEGABYTE} 2>/dev/null; ` : "";
  const exit = await runShell(sizeLimit + command, {
    ...options,
    cwd: site.root,
    env: { ...UNDER_LIMITS, ...env, ...layout?.variables },
    launcher: launcher?.words,
    onStart: (tree) => watcher = HAS_LIMITS ? held.use(watchLimits(tree, limits)) : undefined,
    onOutput(bytes: Uint8Array): void {
      start ??= new TextDecoder().decode(bytes.subarray(0, 500));
      signs.write(bytes);
      options.onOutput(bytes);
    },
  });
  if (launcher && exit.code !== 0 && start?.startsWith(LAUNCH_FAILURE)) {
    throw notSetUp(`it could not ${start.slice(LAUNCH_FAILURE.length).split("\n")[0]} (error ${256 - exit.code})`);
  }
  const passages = signs.end();
  const isTooLarge = HAS_LIMITS && (exit.code === KILLED_FOR_FILE_SIZE ||
    (exit.code !== 0 && passages.some((passage) => SIGNS.tooLarge.test(passage.at(-1)!))));
  const limit = watcher?.exceeded ?? (isTooLarge ? "file_mb" : undefined);
  const scene = layout && { layout, mechanism, home: homesOf(env).home, command: shown };
  const told = scene ? denialsIn(passages, scene) : [];
  return {
    ...exit,
    denials: [
      ...limit ? [{ kind: "limit", limit, value: limits[limit] } as const] : [],
      ...told.length === 0 && scene && exit.code !== 0 ? silentDenial(scene) : told,
    ],
    denialsIn: (lines) => scene ? denialsIn(passagesIn(lines), scene) : [],
  };
}

function prepare<T>(make: () => T): T {
  try {
    return make();
  } catch (cause) {
    throw notSetUp(messageOf(cause), cause);
  }
}

function notSetUp(reason: string, cause?: unknown): ValidationError {
  return new ValidationError(`The sandbox was not set up, so the command did not run: ${reason}.`, {
    cause,
    hint: "Run `cra doctor` to see what this system can enforce.",
  });
}

/** `lacks` is what the mechanism cannot do, and `request` says what was asked of it. */
export function confinementOf(
  request: LayoutRequest,
  name: Confinement["mechanism"],
  lacks?: readonly Protection[],
): Confinement {
  const { isStrict, hasNetwork, grants, env } = request;
  const keys = keyHomes(env).flatMap((path) => realOf(path) ?? []);
  const isAsked: Readonly<Record<Protection, boolean>> = {
    writes: !grants.write.includes("/"),
    checkout: grants.without !== "guard",
    metadata: !grants.write.includes("/"),
    keys: keys.length === 0 || !keys.every((path) => grants.read.includes(path) || grants.write.includes(path)),
    reads: isStrict && ![...grants.read, ...grants.write].includes("/"),
    network: !hasNetwork,
    sockets: isStrict,
    processes: isStrict,
    limits: HAS_LIMITS,
  };
  return withEnforced(name, (one) => isAsked[one] && (lacks ? !lacks.includes(one) : one === "limits"));
}

export function withEnforced(mechanism: Confinement["mechanism"], holds: (one: Protection) => boolean): Confinement {
  return { mechanism, enforced: PROTECTIONS.filter(holds), not_enforced: PROTECTIONS.filter((one) => !holds(one)) };
}
