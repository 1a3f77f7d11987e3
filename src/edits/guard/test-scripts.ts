// The files that the test command runs or reads, followed through scripts, Makefiles and package scripts.
import { join, posix } from "node:path";
import type { FileChange } from "../../workspace/file-change.ts";
import type { EditScope } from "../types.ts";
import { makeRules, scriptsOf } from "./test-settings.ts";
import { textOf } from "./tree.ts";

export interface TestRun {
  /** Scripts, settings and expected output that are surely part of the tests. */
  readonly harness: Set<string>;
  /** Programs that it starts, which may as well be what is under test. */
  readonly started: Set<string>;
  /** For a Makefile or manifest, the targets or scripts that it calls. */
  readonly called: Map<string, string[]>;
  /** Every command line on the way. */
  readonly commands: string[];
}

export type ReadOriginal = (path: string) => string;
type Scope = Pick<EditScope, "paths" | "testCommand" | "testDir">;

const SHELL = /^((ba|da|z|k)?sh|source|\.|bats|pwsh)$/;
const INTERPRETER = /^(python[\d.]*|pypy3?|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|go|java|Rscript|\$.*)$/;
const PREFIX =
  /^(\w+=.*|-.*|\d+[sm]?|env|exec|time|timeout|nice|command|if|then|else|elif|do|while|until|!|\{|uv|poetry|pipenv|bundle|run|npx|xvfb-run|COMMAND)$/;
const CHECKING =
  /(^|[^a-z])(check|test|verif|validat|assert|expect|smoke|spec|ci\b|e2e|regress|compare|grade|run[_-]?(all|suite))/i;
const SETTINGS_FLAG = /^(--(config(-file|uration)?|rcfile|settings|require|import|preload|bootstrap)|-[cr])$/;

export function followTestCommand(scope: Scope, read: ReadOriginal): TestRun {
  const walk = new CommandWalk(new Set(scope.paths), read);
  walk.script(scope.testCommand ?? "", scope.testDir ?? "", true);
  return walk.run;
}

export function originalReader(changes: readonly FileChange[], root: string | undefined): ReadOriginal {
  return (path) => {
    const change = changes.find((other) => other.path === path);
    try {
      return textOf(change || root === undefined ? change?.before : Deno.readFileSync(join(root, path)));
    } catch {
      // A listed file that cannot be read, such as a broken link, runs nothing.
      return "";
    }
  };
}

class CommandWalk {
  readonly run: TestRun = { harness: new Set(), started: new Set(), called: new Map(), commands: [] };
  readonly #seen: Set<string> = new Set();

  constructor(readonly paths: ReadonlySet<string>, readonly read: ReadOriginal) {}

  /** `isEntry` holds until a script has been reached that could do the checking itself. */
  script(text: string, folder: string, isEntry: boolean, home: string = folder): void {
    if (this.#seen.has(`${folder}\n${text}`)) return;
    this.#seen.add(`${folder}\n${text}`);
    const code = text.replace(/\\\r?\n/g, " ").replace(/(^|\s)#.*/g, "")
      .replace(/"?\$\(dirname [^)]*\)"?|\$\{0%\/\*\}/g, "$HERE").replace(/\$[({](\w+)[)}]/g, "$$$1");
    const compares = /\b(diff|cmp|grep|assert)\b|\[ |\$\(|`/.test(code);
    for (const line of code.split(/[\n;&|()`]+/)) {
      const words = line.replace(/["']/g, "").trim().replace(/^[@+-]+/, "").split(/\s+/);
      this.run.commands.push(line);
      while (words.length > 1 && PREFIX.test(words[0])) words.shift();
      if (words[0] === "cd") {
        folder = words[1]?.startsWith("$")
          ? posix.join(home, words[1].replace(/^\$\w+/, "."))
          : posix.join(folder, words[1] ?? "");
      } else this.#command(words, [folder, home, ""], isEntry, compares);
    }
  }

  #command([program, ...words]: string[], folders: string[], isEntry: boolean, compares: boolean): void {
    const find = (word: string = ""): string | undefined =>
      folders.map((folder) => posix.join(folder, word.replace(/^(\$\w+\/|<)/, ""))).find((path) =>
        this.paths.has(path)
      );
    const name = posix.basename(program);
    const operands = words.filter((word) => !/^-|=/.test(word));
    if (/^(g?make|just|\$MAKE)$/.test(name)) return this.#make(words, folders[0], isEntry);
    if (/^(npm|pnpm|yarn|bun|composer|deno|run-[sp]|npm-run-all)$/.test(name)) {
      this.#packageScripts(operands, folders[0], isEntry);
    }
    const settings = { tox: "tox.ini", ctest: "CMakeLists.txt" }[name];
    if (typeof settings === "string" && find(settings)) {
      const lines = this.read(find(settings)!).match(/(?<=\bCOMMAND\s|^commands\s*=)[^)[]*/gm) ?? [];
      this.script(lines.join("\n"), folders[0], isEntry);
    }
    const isShell = SHELL.test(name);
    if (isShell && /^-\w*c$/.test(words[0] ?? "")) return this.script(words.slice(1).join(" "), folders[0], isEntry);
    const flagged = words.flatMap((word) => word.split("=")).filter((_, at, all) =>
      SETTINGS_FLAG.test(all[at - 1] ?? "")
    );
    const readsExpectation = /^(diff|cmp)$/.test(name)
      ? operands
      : name === "cat"
      ? operands.filter((word) => CHECKING.test(word))
      : [];
    for (
      const word of [
        ...readsExpectation,
        ...flagged.filter((word) => !/\.(c|cc|cpp)$/.test(word) && !/^(cp|rm|grep)$/.test(name)),
      ]
    ) {
      if (find(word)) this.run.harness.add(find(word)!);
    }
    const module = words[0] === "-m" ? `${words[1]?.replaceAll(".", "/")}.py` : operands.find((word) => word !== "run");
    const path = (program.includes("/") && find(program)) || ((isShell || INTERPRETER.test(name)) && find(module));
    if (!path) return;
    const text = this.read(path);
    const isShellScript = isShell || /\.(sh|bash|bats)$/.test(path) || /^#!.*\b(ba|da|z|k)?sh\b/.test(text);
    // What a script sources is a library of it, and may be the code under test.
    const isSourced = name === "." || name === "source";
    const isHarness = CHECKING.test(path) || (isShellScript && isEntry && !compares && !isSourced);
    this.run[isHarness ? "harness" : "started"].add(path);
    if (isShellScript) {
      this.script(text, folders[0], isHarness && !/\b(diff|cmp|grep)\b|\[ |\btest /.test(text), posix.dirname(path));
    } else if (isHarness) this.run.commands.push(text);
  }

  #make(words: readonly string[], from: string, isEntry: boolean): void {
    const valueOf = (flag: string): string | undefined => words.find((_, at) => words[at - 1] === flag);
    const folder = posix.join(from, valueOf("-C") ?? "");
    const path = [valueOf("-f") ?? "GNUmakefile", "makefile", "Makefile", "justfile", "Justfile"]
      .map((name) => posix.join(folder, name)).find((name) => this.paths.has(name));
    if (!path) return;
    const included = [...this.read(path).matchAll(/^-?include\s+(\S+)/gm)].map(([, name]) => posix.join(folder, name));
    const files = [path, ...included.filter((name) => this.paths.has(name))];
    const text = files.map((file) => this.read(file)).join("\n");
    const rules = makeRules(text);
    const values = new Map([...text.matchAll(/^(\w+)\s*[:?]*=\s*(.*)/gm)].map(([, name, value]) => [name, value]));
    const named = words.filter((word, at) => !/^-|=|^\d+$/.test(word) && !/^-[Cf]$/.test(words[at - 1] ?? ""));
    const goals = named.length > 0 ? named : rules.find(({ targets }) => !targets[0].startsWith("."))?.targets ?? [];
    const reached = new Set(goals);
    for (const goal of reached) {
      for (const { prerequisites, lines } of rules.filter(({ targets }) => targets.includes(goal))) {
        for (const prerequisite of prerequisites) reached.add(prerequisite);
        const recipe = lines.slice(1).join("\n").replace(
          /\$[({](\w+)[)}]/g,
          (whole, name) => values.get(name) ?? whole,
        );
        const builds = /[./]|^(all|build|compile)$/.test(goal) || /\s-o\s/.test(recipe);
        if (builds && !goals.includes(goal)) continue;
        for (const file of files) this.#call(file, goal);
        this.script(recipe, folder, isEntry);
      }
    }
  }

  #packageScripts(names: readonly string[], folder: string, isEntry: boolean): void {
    for (const manifest of ["package.json", "deno.json", "deno.jsonc", "composer.json"]) {
      const path = posix.join(folder, manifest);
      if (!this.paths.has(path)) continue;
      for (const [name, script] of Object.entries(scriptsOf(this.read(path)))) {
        if (!names.includes(name) && !names.includes(name.replace(/^(pre|post)/, ""))) continue;
        this.#call(path, name);
        this.script([Object(script).command ?? script].flat().join("\n"), folder, isEntry);
      }
    }
  }

  #call(path: string, name: string): void {
    this.run.called.set(path, [...this.run.called.get(path) ?? [], name]);
  }
}
