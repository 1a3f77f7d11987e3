// The one place that reads WebAssembly files.

export const RUNTIME_WASM: string = "web-tree-sitter/web-tree-sitter.wasm";

export function grammarWasm(grammar: string): string {
  return `${grammar === "c" ? "tree-sitter-c" : "@vscode/tree-sitter-wasm/wasm"}/tree-sitter-${grammar}.wasm`;
}

export async function readWasm(file: string): Promise<Uint8Array> {
  return await Deno.readFile(new URL(import.meta.resolve(file)));
}
