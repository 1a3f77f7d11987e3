// Off a terminal, Node prints TAP up to version 22 and its "spec" format after that.
import { narrowPaths, pathOperands } from "./operands.ts";
import type { Call, Outcome, OutputReader, Runner, Selection, SourceText, TestReport } from "./runner.ts";
import { anyOf, Detail, Results, SEPARATOR } from "./results.ts";

const TAP_START = /^( *)# Subtest: (.*)$/;
const TAP_END = /^( *)(ok|not ok) \d+ - (.*?)( # (?:SKIP|TODO).*)?$/;
const TAP_NOISE =
  /^(duration_ms|type|failureType|code|name|operator|exitCode|signal|location):|^(expected|actual):( \|-)?$/;
const SPEC_LINE = /^( *)([▶✔✖﹣⚠]) (.*?)( \([\d.]+ms\)( # .*)?)?$/;
const SPEC_OUTCOMES: Readonly<Record<string, Outcome>> = { "﹣": "skipped", "✖": "failed" };
const VALUE_OPTIONS = /^(-r|--(require|import|(experimental-)?loader|env-file|test-(reporter.*|.*-pattern)))$/;
const FOUND_BY_DEFAULT = /((^|\/)test(\/.+|-[^/]+)?|[._-]test)\.[cm]?[jt]s$/;
const TEST_FILE = /^\S+\.[cm]?[jt]sx?$/;

export const nodeTest: Runner = {
  command: /^(\S*\/)?(node|tsx)(\s+\S+)*?\s+--test(?=\s|$)/,
  optionsFirst: true,
  reportArguments: ({ text }) => text.includes("--test-reporter") ? [] : ["--test-reporter=tap"],
  selectTests(names: readonly string[], { text }: Call): Selection | undefined {
    if (text.includes("--test-name-pattern")) return undefined;
    // A subtest runs only if its parents are selected too.
    return { add: [`--test-name-pattern=^${anyOf(names.flatMap((name) => name.split(SEPARATOR)))}$`] };
  },
  selectFiles: (files, call) =>
    narrowPaths(files, pathOperands(call, VALUE_OPTIONS), (file) => FOUND_BY_DEFAULT.test(file)),
  createReader(source?: SourceText): OutputReader {
    const [tap, spec] = [createTapReader(new Tree(source)), createSpecReader(new Tree(source))];
    return {
      read(line: string): void {
        tap.read(line);
        spec.read(line);
      },
      finish: (): TestReport | undefined => tap.finish() ?? spec.finish(),
    };
  },
};

/** Both formats open a group, list what it holds, and then give its own result. */
class Tree {
  readonly results: Results = new Results();
  /** What the tests printed since the last result: all that is known of a file that could not load. */
  printed: Detail = new Detail();
  #open: { readonly title: string; hasChildren?: boolean; hasFailure?: boolean }[] = [];

  constructor(private readonly source?: SourceText) {}

  start(depth: number, title: string): void {
    this.#open = [...this.#open.slice(0, depth), { title }];
  }

  /** A group counts only when it fails for a reason of its own. */
  end(depth: number, title: string, outcome: Outcome): void {
    const self = this.#open[depth]?.title === title ? this.#open[depth] : undefined;
    this.#open = this.#open.slice(0, depth);
    for (const parent of this.#open) {
      parent.hasChildren = true;
      parent.hasFailure ||= outcome === "failed";
    }
    this.results.endExplanation();
    if (!self?.hasChildren || (outcome === "failed" && !self.hasFailure)) {
      const name = [...this.#open.map((group) => group.title), title].join(SEPARATOR);
      const isFile = TEST_FILE.test(name);
      const detail = isFile ? this.printed.lines() : undefined;
      // Node passes a file that exits before its first test, as it does a plain script of assertions.
      const ranNothing = isFile && outcome === "passed" && this.source?.(name)?.includes("node:test");
      this.results.add(name, ranNothing ? "skipped" : outcome, { whole: isFile || self?.hasChildren, detail });
    }
    this.printed = new Detail();
  }
}

function createTapReader(tree: Tree): OutputReader {
  const unescape = (text: string): string => text.replace(/\\([#\\])/g, "$1");
  let isTap = false;
  let yaml: { readonly indent: number; key: string } | undefined;
  const readYaml = (line: string, block: { readonly indent: number; key: string }): void => {
    const text = line.slice(block.indent);
    if (text === "...") yaml = undefined;
    else if (/^\w/.test(text)) {
      block.key = text;
      if (!TAP_NOISE.test(text) && !text.endsWith(": |-")) tree.results.note(text);
    } else if (block.key.startsWith("stack:")) tree.results.note(`at ${text.trim()}`);
    else if (block.key.startsWith("error:")) tree.results.note(text.slice(2));
  };
  return {
    read(line: string): void {
      if (yaml) return readYaml(line, yaml);
      const [start, end] = [TAP_START.exec(line), TAP_END.exec(line)];
      if (start) {
        isTap = true;
        tree.start(start[1].length / 4, unescape(start[2]));
      } else if (end) {
        const title = unescape(end[3]);
        tree.end(end[1].length / 4, title, end[4] ? "skipped" : end[2] === "ok" ? "passed" : "failed");
        if (end[2] === "not ok") tree.results.explainMatching((name) => name.endsWith(title));
      } else if (isTap && /^ +---$/.test(line)) yaml = { indent: line.indexOf("-"), key: "" };
      else if (line === "# tests 0") isTap = true;
      else if (line.startsWith("# ")) tree.printed.add(unescape(line.slice(2)));
    },
    finish: (): TestReport | undefined => isTap ? tree.results.report() : undefined,
  };
}

function createSpecReader(tree: Tree): OutputReader {
  let isSpec = false;
  let inRecap = false;
  return {
    read(line: string): void {
      const [, indent, mark, title, duration, directive] = SPEC_LINE.exec(line) ?? [];
      if (/^ℹ tests \d+$/.test(line)) isSpec = true;
      else if (line === "✖ failing tests:") inRecap = true;
      // npm announces the next workspace's script.
      else if (line.startsWith("> ")) inRecap = false;
      else if (line.startsWith("test at ")) tree.results.endExplanation();
      else if (!mark) inRecap ? tree.results.note(line) : tree.printed.add(line);
      else if (inRecap) tree.results.explainMatching((name) => name.endsWith(title));
      else if (mark === "▶" && !duration) tree.start(indent.length / 2, title);
      else tree.end(indent.length / 2, title, directive ? "skipped" : SPEC_OUTCOMES[mark] ?? "passed");
    },
    finish: (): TestReport | undefined => isSpec ? tree.results.report() : undefined,
  };
}
