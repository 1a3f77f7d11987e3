// The sandbox of one workspace: which policy a command gets, by which mechanism, and the record of it all.
import { join } from "node:path";
import { sandboxLimits, type SandboxSettings } from "../../config/sandbox.ts";
import type { Confinement, SandboxMode, SandboxReport } from "../../core/sandbox-report.ts";
import { runShell, type ShellOptions } from "../process.ts";
import { type Choice, choose, describeChoice } from "./choice.ts";
import { tellUser } from "./denial-text.ts";
import type { Denial } from "./denials.ts";
import { type EnclosedExit, runEnclosed, withEnforced } from "./enclosure.ts";
import { grantsOf, joinGrants } from "./grants.ts";
import type { LayoutRequest } from "./layout.ts";
import { SHARED_MEMORY } from "./places.ts";
import { LASTING, removeScratch, renewScratch, TEMPORARY } from "./scratch.ts";
import type { Environment, Grants, Site } from "./types.ts";

/** What decides a command's confinement. */
export interface Call {
  readonly isModels: boolean;
  /** The user's test wrapper, if it surrounds this command. */
  readonly wrapper: string | undefined;
  readonly env: Environment;
  readonly signal: AbortSignal;
}

/** What the sandboxes of one run have seen between them. */
export class SandboxRecord {
  readonly denials: Set<string> = new Set();
  modelCommands: Confinement | null = null;

  constructor(private readonly warn: (message: string) => void = () => {}) {}

  /** Tells the user of each, once. */
  note(denials: readonly Denial[]): void {
    for (const message of denials.flatMap((denial) => tellUser(denial) ?? [])) {
      if (this.denials.has(message) || this.denials.size >= MAX_TOLD) continue;
      this.denials.add(message);
      this.warn(message);
    }
  }
}

export const NO_GRANTS: Grants = { read: [], write: [] };
const MAX_TOLD = 10;
const UNCONFINED = withEnforced("none", () => false);

export class Sandbox {
  readonly mode: SandboxMode;
  /** What the untouched project's commands need beyond `auto`. A model's commands never get it. */
  needs: Grants = NO_GRANTS;
  readonly #choices = new Map<string, Choice>();
  #site: Promise<Site> | undefined;
  #granted: Grants | undefined;

  /** `openSite` is called once, for the first command that is confined. */
  constructor(
    private readonly settings: SandboxSettings,
    private readonly openSite: () => Promise<Site>,
    readonly record: SandboxRecord = new SandboxRecord(),
  ) {
    this.mode = settings.sandbox ?? "auto";
  }

  /** `command` holds the wrapper already, and `shown` is what its author wrote. */
  async run(command: string, shown: string, call: Call, options: Omit<ShellOptions, "env">): Promise<EnclosedExit> {
    if (this.#isOff(call)) {
      return { ...await runShell(command, { ...options, env: call.env }), denials: [], denialsIn: () => [] };
    }
    const [request, choice] = await this.#decide(call);
    if (call.isModels) this.record.modelCommands = describeChoice(request, choice);
    return await runEnclosed(command, shown, request, choice.mechanism, options);
  }

  /** Why the policy cannot be enforced for such a command, as a clause. Never set under `off`. */
  async obstacle(call: Call): Promise<string | undefined> {
    return this.mode === "off" ? undefined : (await this.#decide(call))[1].obstacle;
  }

  async confinement(call: Call): Promise<Confinement> {
    return this.#isOff(call) ? UNCONFINED : describeChoice(...await this.#decide(call));
  }

  /** `confinement` is that of the user's commands. */
  report(confinement: Confinement): SandboxReport {
    const strict = this.mode === "strict" ? confinement : this.record.modelCommands;
    const shared = { write: strict?.mechanism === "landlock" ? [SHARED_MEMORY] : [] };
    const { read, write } = [this.needs, shared].reduce<Grants>(joinGrants, this.#granted ?? NO_GRANTS);
    return {
      mode: this.mode,
      ...confinement,
      model_commands: this.record.modelCommands,
      granted: { read, write },
      limits: sandboxLimits(this.settings),
      denials: [...this.record.denials],
    };
  }

  async guarded(): Promise<readonly string[]> {
    return (await (this.#site ??= this.openSite())).guarded;
  }

  /** Removes the caches that earlier runs left. */
  async forgetEarlierRuns(): Promise<void> {
    if (this.#site) removeScratch(join((await this.#site).scratch, LASTING));
  }

  /** For when a command has added to the user's caches, which ours would hide. */
  async renewCaches(): Promise<void> {
    if (this.#site) renewScratch((await this.#site).scratch, [TEMPORARY]);
  }

  #isOff({ isModels }: Call): boolean {
    return this.mode === "off" && !isModels;
  }

  async #decide({ isModels, wrapper, env, signal }: Call): Promise<[LayoutRequest, Choice]> {
    const site = await (this.#site ??= this.openSite());
    this.#granted ??= grantsOf(this.settings, site, env);
    const isStrict = isModels || this.mode === "strict";
    const grants = isStrict ? this.#granted : joinGrants(this.#granted, this.needs);
    const [hasNetwork, limits] = [this.settings.sandbox_network ?? !isStrict, sandboxLimits(this.settings)];
    const request = { site, env, isStrict, hasNetwork, isForWrapper: wrapper !== undefined, grants, limits };
    if (grants.without === "sandbox") return [request, {}];
    const key = JSON.stringify([isStrict, wrapper, grants.without]);
    if (!this.#choices.has(key)) this.#choices.set(key, await choose(request, wrapper, signal));
    return [request, this.#choices.get(key)!];
  }
}
