import { runProgram } from "./src/cli/program.ts";
import { processScreen } from "./src/cli/screen.ts";

Deno.exit(await runProgram(Deno.args, processScreen()));
