// Values to offer someone who has set nothing yet. None of them is used or saved before the user agrees.
import { join } from "node:path";
import { decodeText } from "../core/decode.ts";
import { exists } from "../core/files.ts";
import { textAt, valueAt } from "../models/json.ts";
import type { Settings } from "./settings.ts";

export interface TestProposal {
  readonly command: string;
  /** The file or folder that suggests it. */
  readonly source: string;
  /** Only a loose script suggests it. */
  readonly isStray?: boolean;
}

export const PROPOSED_LOOPS = { max_attempts: 3, max_refinement_loops: 2 } as const satisfies Settings;

const UNKNOWN_WINDOW = 8_192;
/** Ollama and the embedded engine set memory aside for the whole window, and a task seldom needs more. */
const LARGEST_WINDOW = 32_768;
const LARGEST_REPLY = 4_096;

/** `window` is the most that the model can hold, if known. */
export function proposeBudget(window: number = UNKNOWN_WINDOW): { context_window: number; reserved_tokens: number } {
  const context_window = Math.min(window, LARGEST_WINDOW);
  return { context_window, reserved_tokens: proposeReserve(context_window) };
}

export function proposeReserve(contextWindow: number): number {
  return Math.max(256, Math.min(LARGEST_REPLY, Math.floor(contextWindow / 4)));
}

/** The commands that this repository's top folder suggests for its tests, likeliest first. Runs none of them. */
export async function proposeTestCommands(repo: string): Promise<TestProposal[]> {
  const list = async (folder: string): Promise<string[]> => {
    const entries = await Array.fromAsync(Deno.readDir(join(repo, folder))).catch(() => []);
    return entries.map(({ name }) => folder ? `${folder}/${name}` : name).sort();
  };
  const top: TopFolder = {
    list,
    read: (name) => Deno.readFile(join(repo, name)).then((bytes) => decodeText(bytes)?.text ?? "", () => ""),
    first: async (...names) => {
      const present = await Promise.all(names.map((name) => exists(join(repo, name)).catch(() => false)));
      return names[present.indexOf(true)];
    },
    names: await list(""),
  };
  const marked = MARKERS.flatMap(([pattern, command]) => {
    const source = top.names.find((name) => pattern.test(name));
    return source ? [{ command, source }] : [];
  });
  const [forPython, forJavascript, forTasks] = await Promise.all([python(top), javascript(top), taskRunners(top)]);
  // A stray script is less of a sign than another language's manifest.
  const strays = forPython.filter(({ isStray }) => isStray);
  const all = [...forPython.filter(({ isStray }) => !isStray), ...marked, ...forJavascript, ...forTasks, ...strays];
  return all.filter(({ command }, index) => all.findIndex((other) => other.command === command) === index);
}

interface TopFolder {
  readonly names: readonly string[];
  /** The paths in a folder of it. */
  list(folder: string): Promise<string[]>;
  /** "" for a file that cannot be read. */
  read(name: string): Promise<string>;
  /** The first of these paths that exists. */
  first(...paths: string[]): Promise<string | undefined>;
}

const MARKERS: readonly (readonly [RegExp, string])[] = [
  [/^Cargo\.toml$/, "cargo test"],
  [/^go\.(mod|work)$/, "go test ./..."],
  [/^gradlew$/, "./gradlew test"],
  [/^build\.gradle(\.kts)?$/, "gradle test"],
  [/^mvnw$/, "./mvnw test"],
  [/^pom\.xml$/, "mvn test"],
  [/\.(slnx?|csproj)$/, "dotnet test"],
  [/^\.rspec$/, "bundle exec rspec"],
  [/^Rakefile$/, "bundle exec rake test"],
  [/^phpunit\.(dist\.xml|xml(\.dist)?)$/, "vendor/bin/phpunit"],
  [/^CMakeLists\.txt$/, "cmake -B build && cmake --build build && ctest --test-dir build --output-on-failure"],
];

const PYTHON_SIGNS = ["pytest.ini", "conftest.py", "pyproject.toml", "setup.py", "setup.cfg", "tox.ini"];

async function python({ names, first, list }: TopFolder): Promise<TestProposal[]> {
  const windows = Deno.build.os === "windows";
  const [usual, system] = windows ? ["Scripts\\python.exe", "python"] : ["bin/python", "python3"];
  const own = await first(...[".venv", "venv"].map((folder) => join(folder, usual)));
  const manager = names.includes("uv.lock") ? "uv" : names.includes("poetry.lock") ? "poetry" : undefined;
  const interpreter = own ?? (manager ? `${manager} run python` : system);
  // Without an environment of its own, a package under src/ is seldom installed.
  const packaged = !own && !manager && !windows &&
    await first(...(await list("src")).map((path) => `${path}/__init__.py`));
  const script = await first("manage.py", "tests/runtests.py");
  const sign = await first(...PYTHON_SIGNS);
  const source = sign ?? [...names, ...await list("tests"), ...await list("test")].find((name) => name.endsWith(".py"));
  const pytest = `${packaged ? "PYTHONPATH=src " : ""}${interpreter} -m pytest -q`;
  return [
    ...script ? [{ command: `${interpreter} ${script}${script === "manage.py" ? " test" : ""}`, source: script }] : [],
    ...source ? [{ command: pytest, source, isStray: !sign }] : [],
  ];
}

async function javascript({ names, read }: TopFolder): Promise<TestProposal[]> {
  const { parseJsonc } = await import("../core/jsonc.ts");
  const script = textAt(parseJsonc(await read("package.json")).value, "scripts", "test");
  const manager = ["pnpm", "yarn", "bun"].find((name) => names.some((file) => file.match(`^${name}[.-]lock`))) ?? "npm";
  const deno = names.find((name) => /^deno\.jsonc?$/.test(name));
  const denoCommand = deno && valueAt(parseJsonc(await read(deno)).value, "tasks", "test")
    ? "deno task test"
    : "deno test";
  return [
    // `npm init` writes a script that only fails, and `bun test` is not the script.
    ...script && !script.includes("no test specified")
      ? [{ command: manager === "bun" ? "bun run test" : `${manager} test`, source: "package.json" }]
      : [],
    ...deno ? [{ command: denoCommand, source: deno }] : [],
  ];
}

async function taskRunners({ names, read }: TopFolder): Promise<TestProposal[]> {
  const found: TestProposal[] = [];
  for (const source of names.filter((name) => /^(GNU)?(make|just)file$/i.test(name))) {
    const target = /^(test|check)(?: [^:=\n]*)?:(?!=)/m.exec(await read(source))?.[1];
    if (target) found.push({ command: `${/just/i.test(source) ? "just" : "make"} ${target}`, source });
  }
  return found;
}
