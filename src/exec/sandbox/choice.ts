// Finds the mechanism that works here, by running it: AppArmor and containers refuse much that looks available.
import { join } from "node:path";
import { ValidationError } from "../../core/errors.ts";
import type { Confinement } from "../../core/sandbox-report.ts";
import { shellQuote } from "../quote.ts";
import { confinementOf, runEnclosed } from "./enclosure.ts";
import type { LayoutRequest } from "./layout.ts";
import type { Mechanism } from "./types.ts";

export interface Choice {
  /** Absent where none works. */
  readonly mechanism?: Mechanism;
  /** Why none does, as a clause. */
  readonly obstacle?: string;
  /** Set where one would, were it not for the user's wrapper. */
  readonly isWrapperAlone?: boolean;
}

/** Names the mechanisms not to use, with commas. */
const WITHOUT_VARIABLE = "CRA_SANDBOX_WITHOUT";
const TRIAL_MS = 120_000;

export async function choose(
  request: LayoutRequest,
  wrapper: string | undefined,
  signal: AbortSignal,
): Promise<Choice> {
  const works = async (command: string, mechanism: Mechanism | undefined): Promise<boolean> => {
    try {
      const options = { timeout: TRIAL_MS, signal, onOutput(): void {} };
      return (await runEnclosed(command, command, request, mechanism, options)).code === 0;
    } catch (error) {
      if (error instanceof ValidationError) return false;
      throw error;
    }
  };
  // It passes only if a write fails that must fail.
  const trial = `! (true > ${shellQuote(join(request.site.scratch, "trial"))}) 2>/dev/null`;
  for (const mechanism of await candidates(request)) {
    if (!await works(trial, mechanism)) continue;
    const wrapped = `${wrapper} sh -c true`;
    // A wrapper that starts nowhere is reported as that, by its first real command.
    if (!wrapper || await works(wrapped, mechanism) || !await works(wrapped, undefined)) return { mechanism };
    return { isWrapperAlone: true, obstacle: "the test wrapper does not run inside the sandbox" };
  }
  return { obstacle: OBSTACLES[Deno.build.os] ?? `cra has no sandbox for ${Deno.build.os}` };
}

const OBSTACLES: Partial<Record<typeof Deno.build.os, string>> = {
  linux: "this system allows neither user namespaces nor Landlock",
  darwin: "sandbox-exec does not run here",
  windows: "there is no sandbox on Windows",
};

async function candidates({ env, isStrict, grants }: LayoutRequest): Promise<Mechanism[]> {
  const without = env[WITHOUT_VARIABLE]?.toLowerCase().split(/[\s,]+/) ?? [];
  const all = Deno.build.os === "linux"
    ? await (await import("./linux/mechanisms.ts")).linuxMechanisms(without, isStrict)
    : Deno.build.os === "darwin" && !without.includes("seatbelt")
    ? [(await import("./seatbelt.ts")).SEATBELT]
    : [];
  return all.filter(({ hasMounts }) => !(hasMounts && grants.without));
}

export function describeChoice(request: LayoutRequest, { mechanism, isWrapperAlone }: Choice): Confinement {
  const name = mechanism?.name ?? (isWrapperAlone ? "wrapper" : "none");
  return confinementOf(request, name, mechanism?.lacks(request.hasNetwork));
}
