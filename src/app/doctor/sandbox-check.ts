import { join } from "node:path";
import { sandboxSettingsOf } from "../../config/sandbox.ts";
import type { Settings } from "../../config/settings.ts";
import { ValidationError } from "../../core/errors.ts";
import { cacheDir } from "../../core/locations.ts";
import { describeConfinement } from "../../core/sandbox-report.ts";
import { createExecutor } from "../../exec/executor.ts";
import { Sandbox } from "../../exec/sandbox/sandbox.ts";
import { made, removeScratch } from "../../exec/sandbox/scratch.ts";
import { ok, type Verdict, warning } from "./finding.ts";

const FIX = Deno.build.os === "linux"
  ? "Allow user namespaces or Landlock, install bubblewrap, or run cra in a machine that you can lose."
  : "Run cra under Linux, as in WSL 2, or confine the tests with --test-wrapper.";

/** Tries both policies in an empty folder of the cache, where a workspace would be. */
export async function checkSandbox(
  settings: Settings,
  repo: string | undefined,
  signal: AbortSignal,
): Promise<Verdict> {
  using held = new DisposableStack();
  const folder = held.adopt(await Deno.realPath(made(join(cacheDir(), `trial-${crypto.randomUUID()}`))), removeScratch);
  const [root, scratch] = ["copy", "box"].map((name) => made(join(folder, name)));
  const [checkout, wrapper] = [repo ?? folder, settings.test_wrapper];
  const site = {
    root,
    checkout,
    scratch,
    paths: [],
    guarded: [cacheDir(), ...repo ? [repo] : []],
    borrowed: [],
    commands: wrapper ? [wrapper] : [],
  };
  const sandbox = new Sandbox(sandboxSettingsOf(settings), () => Promise.resolve(site));
  const executor = createExecutor(root, Deno.env.toObject(), wrapper, sandbox);
  const tests = await executor.confinement({ confined: true }, signal);
  const models = await executor.confinement({ confined: true, isModels: true }, signal);
  const lines = [
    `${sandbox.mode}: ${describeConfinement(tests)}`,
    `a model's commands: ${describeConfinement(models)}`,
  ];
  const obstacle = tests.obstacle ?? models.obstacle;
  if (!obstacle) {
    return sandbox.mode === "off"
      ? warning(lines.join("\n"), "Leave out --sandbox off, unless the tests need it.")
      : ok(lines.join("\n"));
  }
  const message = [...lines, `The policy cannot be enforced, as ${obstacle}.`].join("\n");
  const fix = models.mechanism === "wrapper"
    ? "Leave out --test-wrapper, or pass --sandbox off to rely on it alone."
    : FIX;
  if (sandbox.mode === "strict") throw new ValidationError(message, { hint: fix });
  return warning(message, fix);
}
