import type { Confinement, Protection, SandboxLimits } from "../../core/sandbox-report.ts";

export type Environment = Readonly<Record<string, string>>;

/** Where commands run, and what around them must come to no harm. All paths are absolute. */
export interface Site {
  /** The one place that is always writable. In place it is the checkout. */
  readonly root: string;
  readonly checkout: string;
  /** The project's files, from `root`, which tell its toolchains. */
  readonly paths: readonly string[];
  /** Never writable, whatever is granted, but for `root` and `scratch` within them. */
  readonly guarded: readonly string[];
  /** Read even under the strict policy, such as the objects that the workspace's git borrows. */
  readonly borrowed: readonly string[];
  /** The user's own commands. What they name is taken for a toolchain. */
  readonly commands: readonly string[];
  /** A folder of our own, for private temporary files and caches. */
  readonly scratch: string;
  /** That of the workspace which this one is a fork of. What its caches hold is there for us too. */
  readonly parentScratch?: string;
}

/** What is allowed beyond a policy. */
export interface Grants {
  readonly read: readonly string[];
  readonly write: readonly string[];
  /** The checkout's path leads to the workspace. */
  readonly aliasesCheckout?: boolean;
  /** For tests that cannot bear mounts, nor Landlock's guard on the checkout either, or any sandbox. */
  readonly without?: "mounts" | "guard" | "sandbox";
}

export interface Overlay {
  /** The topmost first. */
  readonly lower: readonly string[];
  readonly upper: string;
  readonly work: string;
}

/** Holds for a real path that exists and for all below it, down to the next rule. */
export interface Rule {
  readonly path: string;
  readonly access: "hidden" | "read" | "write";
  readonly isFolder: boolean;
  /** The user asked for it. */
  readonly isGranted?: boolean;
  /** It is the home of a key. */
  readonly isKey?: boolean;
  /** The rest need mounts. Another folder is shown in its place. */
  readonly source?: string;
  /** That folder is one of our own, in which mount points can be made. */
  readonly isPrivate?: boolean;
  readonly overlay?: Overlay;
  /** It is hidden, yet must seem to be there. */
  readonly isStub?: boolean;
}

export interface Link {
  readonly path: string;
  readonly target: string;
}

/** All that a mechanism is to enforce for one command. */
export interface Layout {
  readonly root: string;
  readonly isStrict: boolean;
  readonly hasNetwork: boolean;
  readonly isForWrapper: boolean;
  readonly limits: SandboxLimits;
  /** Each comes after those above it, and the first is for `/`. */
  readonly rules: readonly Rule[];
  /** Those on the way to the rules' paths. */
  readonly links: readonly Link[];
  readonly guarded: readonly string[];
  /** An empty folder of ours, on which a new root is built. */
  readonly stage: string;
  /** They point tools at the private folders. */
  readonly variables: Environment;
  /** Some of the user's caches are replaced by emptier ones. */
  readonly replacedCaches: readonly string[];
}

export interface Launcher extends Disposable {
  /** They go before `/bin/sh -c COMMAND`. */
  readonly words: readonly string[];
}

export interface Mechanism {
  readonly name: Confinement["mechanism"];
  readonly hasMounts: boolean;
  readonly hasOverlays: boolean;
  /** What it cannot enforce, were that asked. */
  lacks(hasNetwork: boolean): readonly Protection[];
  launcher(layout: Layout): Launcher;
}

/** Starts the first line of the output, where the launcher fails. */
export const LAUNCH_FAILURE: string = "cra-sandbox: could not ";
