import type { Node, Parser, Range } from "web-tree-sitter";
import { messageOf, StateError } from "../core/errors.ts";
import { memoize } from "../core/maps.ts";
import { grammarWasm, readWasm, RUNTIME_WASM } from "./grammars.ts";

/** One file took too long. The parser is ready for the next. */
export class ParseTimeout extends Error {
  override readonly name: string = "ParseTimeout";
}

/** Parses the text, or one range of it. The tree lasts only as long as `visit` runs. */
export type Parse = <T>(visit: (root: Node) => T, range?: Range) => T;

let runtime: Promise<typeof import("web-tree-sitter")> | undefined;
const parserFor = memoize(loadParser);
/** After a trap the memory that all grammars share is in an unknown state, so nothing more is parsed on this thread. */
let crash: StateError | undefined;

/** Runs `read` with a way to parse `text`. The time allowed starts once the grammar has loaded. */
export async function withParser<T>(
  grammar: string,
  text: string,
  deadlineMs: number,
  read: (parse: Parse) => T,
): Promise<T> {
  const parser = await parserFor(grammar);
  if (crash) throw crash;
  const deadline = performance.now() + deadlineMs;
  const progressCallback = (): boolean => performance.now() > deadline;
  const parse: Parse = (visit, range) => {
    const tree = parser.parse(text, null, { progressCallback, includedRanges: range && [range] });
    if (!tree) {
      // Otherwise the next parse would resume this one.
      parser.reset();
      if (progressCallback()) throw new ParseTimeout(`Parsing took longer than ${deadlineMs} ms.`);
      throw new StateError(`The ${grammar} parser returned nothing.`, { hint: REINSTALL });
    }
    try {
      return visit(tree.rootNode);
    } finally {
      tree.delete();
    }
  };
  try {
    return read(parse);
  } catch (cause) {
    if (!(cause instanceof WebAssembly.RuntimeError || cause instanceof RangeError)) throw cause;
    const hint = "List the file in .craignore, or free some memory, and run the command again.";
    throw crash = new StateError(`The ${grammar} parser crashed: ${messageOf(cause)}`, { cause, hint });
  }
}

const REINSTALL = "The installation is damaged: install cra again.";

async function loadParser(grammar: string): Promise<Parser> {
  try {
    runtime ??= loadRuntime();
    const [{ Language, Parser }, bytes] = await Promise.all([runtime, readWasm(grammarWasm(grammar))]);
    const language = await Language.load(bytes);
    return new Parser().setLanguage(language);
  } catch (cause) {
    throw new StateError(`Could not load the ${grammar} parser: ${messageOf(cause)}`, { cause, hint: REINSTALL });
  }
}

async function loadRuntime(): Promise<typeof import("web-tree-sitter")> {
  const [treeSitter, wasmBinary] = await Promise.all([import("web-tree-sitter"), readWasm(RUNTIME_WASM)]);
  // An abort is thrown as well as printed, and only the command line prints.
  await treeSitter.Parser.init({ wasmBinary, printErr: () => {} });
  return treeSitter;
}
