import { CraError, messageOf } from "../src/core/errors.ts";

/** Runs a script to its end; wrong input gets a message, not a stack trace. */
export async function runScript(main: () => Promise<void>): Promise<never> {
  try {
    await main();
    Deno.exit(0);
  } catch (error) {
    const isUsage = error instanceof Deno.errors.NotFound ||
      String((error as { code?: string }).code).startsWith("ERR_PARSE_ARGS");
    if (!isUsage && !(error instanceof CraError)) throw error;
    console.error(error instanceof CraError ? `${error.message}\n${error.hint}` : messageOf(error));
    Deno.exit(error instanceof CraError ? error.exitCode : 2);
  }
}
