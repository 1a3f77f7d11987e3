// Denials in words: for the model, which must not take one for a bug, and for the user, who can grant it.
import { flagOf, type SettingName } from "../../config/settings.ts";
import { count } from "../../core/format.ts";
import type { Denial } from "./denials.ts";

const MAX_NAMED = 3;

/** Whether it is known to be the sandbox's doing, and no fault of the code's. A runaway is such a fault. */
export function isRefusal({ kind }: Denial): boolean {
  return kind !== "unclear" && kind !== "connection" && kind !== "limit";
}

/** Undefined where there is nothing that the model could be sure of. */
export function tellModel(denials: readonly Denial[]): string | undefined {
  const refused = denials.filter(isRefusal).slice(0, MAX_NAMED).map(deed);
  const sentences = [
    ...denials.flatMap((denial) => denial.kind === "limit" ? [`${stop(denial)}.`] : []),
    ...refused.length > 0
      ? [
        `The sandbox denied ${
          refused.join(", and ")
        }. That is no bug in the code: do not try to fix it or get around it.`,
      ]
      : denials.some(({ kind }) => kind === "connection")
      ? ["The sandbox has no network: a connection is refused unless the same command started the server."]
      : [],
  ];
  return sentences.join(" ") || undefined;
}

export function tellUser(denial: Denial): string | undefined {
  if (denial.kind === "unclear" || denial.kind === "withheld") return undefined;
  if (denial.kind === "limit") {
    return `${stop(denial)}. If that is no runaway, raise ${setting(`sandbox_max_${denial.limit}`)}.`;
  }
  if (denial.kind !== "connection") return `The sandbox denied ${deed(denial)}. ${remedy(denial)}`;
  return `A connection was refused, and the sandbox has no network. If the server runs outside it, ${remedy(denial)}`;
}

export function remedy(denial: Denial): string {
  if (denial.kind === "process") return "The strict policy never allows that.";
  if (denial.kind !== "read" && denial.kind !== "write") return `${setting("sandbox_network")} grants it.`;
  if (denial.isGuarded) return "The checkout, its git state and cra's cache are never writable from inside.";
  return `${setting(`sandbox_${denial.kind}`, denial.place)} grants it.`;
}

/** As a flag, and as its key in the config. */
export function setting(name: SettingName, value?: string): string {
  return `${flagOf(name)}${value === undefined ? "" : ` ${value}`} (${name} in the config)`;
}

export function deed(denial: Denial): string {
  switch (denial.kind) {
    case "read":
      return `reading ${denial.path}`;
    case "write":
      return `writing to ${denial.path}`;
    case "withheld":
      return `reading ${denial.path}, which the user withholds`;
    case "process":
      return "signalling a process outside it";
    default:
      return "a network connection, as nothing outside it can be reached";
  }
}

export function stop({ limit, value }: Denial & { kind: "limit" }): string {
  const excess = {
    processes: `it had more than ${count(value)} processes`,
    memory_mb: `it used more than ${count(value)} MB of memory`,
    file_mb: `it wrote a file of more than ${count(value)} MB`,
  };
  return `The sandbox stopped the command at a limit: ${excess[limit]}`;
}
