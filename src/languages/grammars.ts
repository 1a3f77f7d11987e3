// The one place that reads WebAssembly files.

export const RUNTIME_WASM: string = "web-tree-sitter/web-tree-sitter.wasm";

/** Few repositories need one of these, so the binary carries each in a pack of its own. */
export const RARER_GRAMMARS: readonly string[] = ["kotlin", "swift", "scala", "dart", "elixir", "lua", "bash", "zig"];

export function grammarWasm(grammar: string): string {
  if (RARER_GRAMMARS.includes(grammar)) return `@cursorless/tree-sitter-wasms/out/tree-sitter-${grammar}.wasm`;
  return `${grammar === "c" ? "tree-sitter-c" : "@vscode/tree-sitter-wasm/wasm"}/tree-sitter-${grammar}.wasm`;
}

export async function readWasm(file: string): Promise<Uint8Array> {
  return await Deno.readFile(new URL(import.meta.resolve(file)));
}
