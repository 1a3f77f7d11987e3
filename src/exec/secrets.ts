import type { TextGate } from "../core/text-gate.ts";
import { Gate } from "../secrets/gate.ts";

export { isKeyVariable } from "../secrets/value-kinds.ts";

/** Redacts a line of output before it is cut: with the run's gate, or else by `env` and the secret files in `paths`. */
export function createRedactor(
  repo: string,
  paths: readonly string[],
  env: Readonly<Record<string, string>>,
  gate?: TextGate,
): (line: string) => string {
  if (gate) return (line) => gate.redact(line);
  const own = new Gate(repo, env);
  own.learnFiles(paths);
  return own.redact;
}
