// Runs inside the binary, which has no packages to look in. The bundler puts these in the place of the ways in
// which our own code finds a package's file, so that code needs to know nothing of the binary.
import { pathToFileURL } from "node:url";
import { grammarWasm, RARER_GRAMMARS } from "../../src/languages/grammars.ts";
import { DETECTOR_MODULE, loadDetector, RANKS_FILE, RANKS_MODULE, unpacked } from "./carried.ts";

declare const require: (specifier: string) => unknown;

/** Spelt out, so that the bundler takes them in. Each still runs only when it is asked for. */
const BUNDLED: Readonly<Record<string, () => unknown>> = {
  "@orama/stemmers/greek": () => require("@orama/stemmers/greek"),
  "@orama/stemmers/indian": () => require("@orama/stemmers/indian"),
  "@orama/stemmers/russian": () => require("@orama/stemmers/russian"),
};

function resolve(specifier: string): string {
  if (!specifier.endsWith(".wasm")) throw notCarried(specifier);
  const rarer = RARER_GRAMMARS.find((grammar) => grammarWasm(grammar) === specifier);
  return pathToFileURL(unpacked(rarer ? `grammar-${rarer}` : "grammars", specifier)).href;
}

export { resolve as "import.meta.resolve" };

export function createRequire(): (specifier: string) => unknown {
  return (specifier: string): unknown => {
    if (specifier in BUNDLED) return BUNDLED[specifier]();
    if (specifier === DETECTOR_MODULE) return loadDetector();
    if (specifier !== RANKS_MODULE) throw notCarried(specifier);
    return { default: JSON.parse(Deno.readTextFileSync(unpacked("ranks", RANKS_FILE))) };
  };
}

/** The bundler has already pointed the engine's packages for graphics cards at their stand-in. */
export function registerHooks(): { deregister(): void } {
  return { deregister(): void {} };
}

function notCarried(specifier: string): Error {
  return new Error(`The binary does not carry ${specifier}.`);
}
