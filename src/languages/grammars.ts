// The one place that reads WebAssembly files.
import { CODE_LANGUAGES } from "./registry.ts";

export const RUNTIME_WASM: string = "web-tree-sitter/web-tree-sitter.wasm";

/** Every file that `readWasm` may be asked for, as a path within its npm package. */
export const WASM_FILES: readonly string[] = [
  RUNTIME_WASM,
  ...Object.values(CODE_LANGUAGES).map(({ grammar }) => grammarWasm(grammar)),
];

export function grammarWasm(grammar: string): string {
  return `${grammar === "c" ? "tree-sitter-c" : "@vscode/tree-sitter-wasm/wasm"}/tree-sitter-${grammar}.wasm`;
}

export async function readWasm(file: string): Promise<Uint8Array> {
  return await Deno.readFile(new URL(import.meta.resolve(file)));
}
