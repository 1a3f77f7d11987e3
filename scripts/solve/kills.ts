// deno run -A scripts/solve/kills.ts [--runs N] [--seed N]
// Kills `cra solve` at random moments, runs another command, and checks every file. The model's reply is fixed: this
// measures the safety of the files, not the model.
import { parseArgs } from "node:util";
import { StateError } from "../../src/core/errors.ts";
import { hasJournal } from "../../src/workspace/leftovers.ts";
import { runScript } from "../script.ts";
import { answer } from "./kill-project.ts";
import { Rig, type Run } from "./kill-rig.ts";
import { seededRandom } from "./random.ts";

/** Applying takes a few hundredths of a run, so half the kills are aimed at it. */
const AIMS = [false, true].flatMap((atApply) => [false, true].map((inPlace) => ({ inPlace, atApply })));

await runScript(async () => {
  const options = { runs: { type: "string", default: "200" }, seed: { type: "string", default: "1" } } as const;
  const { runs, seed } = parseArgs({ args: Deno.args, options }).values;
  const work = await Deno.realPath(await Deno.makeTempDir({ prefix: "cra-kills-" }));
  try {
    await using server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, answer);
    const tally = await killRuns(new Rig(work, `http://127.0.0.1:${server.addr.port}`), Number(runs), Number(seed));
    for (const [what, times] of [...tally].sort()) console.log(`${what}: ${times}`);
    if (tally.has("DAMAGED") || tally.has("LITTERED")) throw new StateError("Some runs left damage or litter.");
  } finally {
    await Deno.remove(work, { recursive: true });
  }
});

async function killRuns(rig: Rig, runs: number, seed: number): Promise<Map<string, number>> {
  await rig.prepare();
  const whole: Run[] = [];
  let [before, patched] = ["", ""];
  for (const inPlace of [false, true]) {
    await rig.reset();
    before = await rig.snapshot();
    whole.push(await rig.solve(inPlace));
    patched = await rig.snapshot();
    if (patched === before) throw new StateError("A run that was not killed changed nothing.");
  }

  const random = seededRandom(seed);
  const tally = new Map<string, number>();
  const count = (what: string): unknown => tally.set(what, (tally.get(what) ?? 0) + 1);
  for (let killed = 0; killed < runs;) {
    const { inPlace, atApply } = AIMS[killed % AIMS.length];
    const { runMs, journals, applyMs } = whole[Number(inPlace)];
    const kill = { afterJournals: atApply ? journals : 0, delayMs: random() * (atApply ? applyMs * 1.2 : runMs) };
    await rig.reset();
    if (!(await rig.solve(inPlace, kill)).killed) continue;
    killed++;
    count(inPlace ? "killed under --in-place" : "killed with a workspace copy");
    if (hasJournal(rig.repo)) count("killed with a journal open");
    if (![before, patched].includes(await rig.snapshot())) count("killed with the files half written");
    await rig.start("runs").status;
    const [state, litter] = [await rig.snapshot(), await rig.litter()];
    count(state === before ? "then wholly as before" : state === patched ? "then wholly patched" : "DAMAGED");
    if (litter.length > 0) count("LITTERED");
    if (litter.length > 0) console.error(`Run ${killed} left ${litter.join(", ")}`);
    if (state !== before && state !== patched) console.error(`Run ${killed} left the files as ${state}`);
    if (killed % 20 === 0) console.error(`${killed} of ${runs} killed`);
  }
  return tally;
}
