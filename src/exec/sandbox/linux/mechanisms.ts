// The ways to confine a command on Linux, best first.
import type { Protection } from "../../../core/sandbox-report.ts";
import { infoOf, ruleAt, textOf } from "../paths.ts";
import type { Launcher, Layout, Mechanism, Rule } from "../types.ts";
import { BUBBLEWRAP_PLACES, bubblewrapArguments } from "./bubblewrap.ts";
import { inMemory } from "./executable.ts";
import { askVersion, restrictContact, restrictFiles, SINCE } from "./landlock.ts";
import { type Mount, mountsOf } from "./mounts.ts";
import { enterNamespaces } from "./namespaces.ts";
import { capThreads, closeOtherFiles, dropPrivileges, setSignals } from "./privileges.ts";
import { Program } from "./program.ts";
import * as calls from "./seccomp.ts";
import { SIGNALS } from "./system-calls.ts";

const { unix, inet, inet6, netlink } = calls.FAMILIES;
/** The launcher hands on an exit code, so a shell in between turns a death by signal into one. */
const REPORTING_SHELL = ["/bin/sh", "-c", 'trap : INT TERM; "$@"; exit', "sh"];
/** bubblewrap's own processes must outlast the signal that asks the tests where they are. */
const WITH_LAUNCHER_OPEN = ["/bin/sh", "-c", 'trap "" INT TERM; exec 4<"$0" && exec "$@"'];

/** `without` names those not to use. `landlock6` leaves Landlock as it was before version 6. */
export async function linuxMechanisms(without: readonly string[], isStrict: boolean): Promise<Mechanism[]> {
  const firstLacking = without.map((word) => /^landlock(\d*)$/.exec(word)).find(Boolean)?.[1];
  const version = Math.min(await landlockVersion(), firstLacking === undefined ? Infinity : Number(firstLacking) - 1);
  const bubblewrap = BUBBLEWRAP_PLACES.find(infoOf);
  // A container that masks parts of /proc allows no new one, which processes of our own need.
  const kinds = isStrict ? [true, false] : [false];
  return [
    ...kinds.flatMap((own) => [true, false].map((hasOverlays) => ({ ...namespaces(version, own), hasOverlays }))),
    ...bubblewrap ? kinds.map((own) => withBubblewrap(bubblewrap, version, own)) : [],
    ...version > 0 ? [landlock(version)] : [],
  ].filter(({ name, hasOverlays }) => !without.includes(name) && !(hasOverlays && without.includes("overlays")));
}

let knownVersion: Promise<number> | undefined;

function landlockVersion(): Promise<number> {
  return knownVersion ??= (async () => {
    const program = new Program();
    askVersion(program);
    using file = inMemory(program.toExecutable());
    const { code, signal } = await new Deno.Command(file.path, { stdout: "null", stderr: "null" }).output();
    return signal ? 0 : code;
  })().catch(() => 0);
}

function namespaces(version: number, hasOwnProcesses: boolean): Mechanism {
  return {
    ...withMounts(version, hasOwnProcesses),
    name: "namespaces",
    launcher(layout: Layout): Launcher {
      const program = new Program();
      enterNamespaces(
        program,
        layout,
        mountsFor(layout, hasOwnProcesses),
        () => finishInside(program, version, layout),
      );
      const file = inMemory(program.toExecutable());
      return { ...file, words: [file.path, ...hasOwnProcesses ? REPORTING_SHELL : []] };
    },
  };
}

function withBubblewrap(bubblewrap: string, version: number, hasOwnProcesses: boolean): Mechanism {
  return {
    ...withMounts(version, hasOwnProcesses),
    name: "bubblewrap",
    launcher(layout: Layout): Launcher {
      const program = new Program();
      finishInside(program, version, layout);
      const args = bubblewrapArguments(layout, mountsFor(layout, hasOwnProcesses));
      const file = inMemory(program.toExecutable());
      return { ...file, words: [...WITH_LAUNCHER_OPEN, file.path, bubblewrap, ...args, "--", "/proc/self/fd/4"] };
    },
  };
}

function withMounts(version: number, hasOwnProcesses: boolean): Omit<Mechanism, "name" | "launcher"> {
  const hasScopes = version >= SINCE.scopes;
  return {
    hasMounts: true,
    hasOverlays: false,
    // Sockets without a path belong to the network.
    lacks: (hasNetwork): Protection[] => [
      ...hasNetwork && !hasScopes ? ["sockets" as const] : [],
      ...hasOwnProcesses || hasScopes ? [] : ["processes" as const],
    ],
  };
}

/** Under the strict policy, the host's sockets in folders that can be read are covered up. */
function mountsFor(layout: Layout, hasOwnProcesses: boolean): Mount[] {
  const paths = layout.isStrict ? textOf("/proc/net/unix").match(/(?<= )\/.*$/gm) ?? [] : [];
  const covers = [...new Set(paths)].filter((path) => {
    const rule = ruleAt(layout.rules, path);
    return rule?.access === "read" && infoOf(path)?.isSocket && Deno.realPathSync(path) === path;
  }).map((path): Rule => ({ path, access: "hidden", isFolder: false }));
  const rules = layout.rules.filter((rule) => !covers.some(({ path }) => path === rule.path));
  return mountsOf({ ...layout, rules: [...rules, ...covers] }, hasOwnProcesses);
}

function finishInside(program: Program, version: number, layout: Layout): void {
  dropPrivileges(program);
  if (layout.isStrict) {
    restrictContact(program, version, layout, layout.isForWrapper);
    // A virtual machine's sockets, for one, pay no heed to a network namespace.
    const sockets = calls.socketsOtherThan([unix, inet, inet6, netlink]);
    calls.filterCalls(program, [...sockets, ...calls.UNFILTERED, ...calls.KEYRINGS]);
  }
  finish(program, layout);
}

function landlock(version: number): Mechanism {
  return {
    name: "landlock",
    hasMounts: false,
    hasOverlays: false,
    lacks: () => version >= SINCE.scopes ? ["metadata"] : ["metadata", "processes"],
    launcher(layout: Layout): Launcher {
      const { isStrict, hasNetwork } = layout;
      const program = new Program();
      dropPrivileges(program);
      restrictFiles(program, version, layout);
      const families = [
        netlink,
        ...hasNetwork ? [inet, inet6] : [],
        ...!isStrict || version >= SINCE.sockets ? [unix] : [],
      ];
      const refusals = [
        ...isStrict || !hasNetwork ? calls.socketsOtherThan(families) : [],
        ...isStrict ? [...calls.KEYRINGS, ...calls.SHARED_MEMORY] : [],
        ...version < SINCE.truncation ? calls.TRUNCATION : [],
      ];
      if (refusals.length > 0) calls.filterCalls(program, [...refusals, ...calls.UNFILTERED]);
      finish(program, layout);
      const file = inMemory(program.toExecutable());
      return { ...file, words: [file.path] };
    },
  };
}

function finish(program: Program, { limits }: Layout): void {
  capThreads(program, limits.processes);
  setSignals(program, [SIGNALS.interrupt, SIGNALS.terminate], "usual");
  closeOtherFiles(program);
  program.becomeShell();
}
