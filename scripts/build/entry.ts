// Where the binary starts.
import "./at-start.ts";
import { TRIAL_FLAG, tryAddon } from "./addon-trial.ts";

if (Deno.args[0] === TRIAL_FLAG) Deno.exit(await tryAddon(Deno.args[1], Deno.args[2]) ? 0 : 1);
await import("../../main.ts");
