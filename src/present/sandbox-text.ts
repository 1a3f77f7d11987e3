// What confined a run's commands, in words.
import { some } from "../core/format.ts";
import { describeConfinement, type SandboxReport } from "../core/sandbox-report.ts";

export function sandboxLines(report: SandboxReport): string[] {
  const { mode, model_commands, granted: { read, write } } = report;
  const grants = [write.length > 0 && `writing ${some(write)}`, read.length > 0 && `reading ${some(read)}`].filter(
    Boolean,
  );
  return [
    `Sandbox (${mode}): ${describeConfinement(report)}.`,
    ...model_commands ? [`For the model's commands: ${describeConfinement(model_commands)}.`] : [],
    ...grants.length > 0 ? [`Granted beyond that: ${grants.join(", and ")}.`] : [],
  ];
}
