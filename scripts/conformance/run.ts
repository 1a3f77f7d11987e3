// deno task conformance [--llama-server PROGRAM] [--ollama PROGRAM] [--embedded] [--templates DIR_OR_URL] [--only FAMILY]...
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { GenerationError, messageOf, UsageError } from "../../src/core/errors.ts";
import { DEFAULT_LIMITS } from "../../src/core/limits.ts";
import type { RunContext } from "../../src/core/run-context.ts";
import { systemFetch } from "../../src/models/network.ts";
import { runScript } from "../script.ts";
import { checkModel, checkTools, COLUMNS, NOT_ASKED, PASSED } from "./checks.ts";
import { embedded, type Host, type Hosted, llamaServer, ollama } from "./hosts.ts";
import { SPECIMENS } from "./specimens.ts";
import { writeToyModel } from "./toy-model.ts";

const OPTIONS = {
  "llama-server": { type: "string" },
  ollama: { type: "string" },
  embedded: { type: "boolean" },
  templates: {
    type: "string",
    default: "https://raw.githubusercontent.com/ggml-org/llama.cpp/master/models/templates",
  },
  only: { type: "string", multiple: true },
} as const;

await runScript(async () => {
  const { values } = parseArgs({ args: Deno.args, options: OPTIONS });
  const hosts = new Map<string, Host>();
  if (values["llama-server"]) hosts.set("llama-server", llamaServer(values["llama-server"]));
  if (values.ollama) hosts.set("Ollama", ollama(values.ollama));
  if (values.embedded) hosts.set("embedded", embedded);
  const specimens = SPECIMENS.filter(({ name }) => values.only?.includes(name) ?? true);
  if (hosts.size === 0 || specimens.length === 0) {
    throw new UsageError("Give --llama-server PROGRAM, --ollama PROGRAM or --embedded.", {
      hint: `--only takes ${SPECIMENS.map(({ name }) => name).join(", ")}.`,
    });
  }
  const folder = await Deno.makeTempDir({ prefix: "cra-conformance-" });
  const run: RunContext = {
    repo: folder,
    taskId: "conformance",
    limits: DEFAULT_LIMITS,
    emit: () => {},
    signal: new AbortController().signal,
  };
  const faults: string[] = [];
  const row = (cells: readonly string[]): void => console.log(`| ${cells.join(" | ")} |`);
  row(["Family", "Server", ...COLUMNS]);
  row(new Array(COLUMNS.length + 2).fill("---"));
  try {
    for (const [at, specimen] of specimens.entries()) {
      const template = await fetchTemplate(values.templates, specimen.template);
      const answering = !specimen.isForTools && await writeToyModel(run, specimen, template, join(folder, `${at}`));
      const calling = await writeToyModel(run, specimen, template, join(folder, `${at}-calling`), true);
      for (const [server, host] of hosts) {
        const tryOn = async (
          file: string,
          check: (hosted: Hosted) => Promise<string[]>,
        ): Promise<string[] | undefined> => {
          try {
            await using hosted = await host(file, specimen);
            return hosted && await check(hosted);
          } catch (error) {
            return [messageOf(error)];
          }
        };
        const tools = await tryOn(calling, async (hosted) => [await checkTools(run, hosted)]);
        if (!tools) continue;
        const others = answering && await tryOn(answering, (hosted) => checkModel(run, hosted, specimen)) || [];
        const cells = [...COLUMNS.slice(0, -1).map((_, column) => others[column] ?? NOT_ASKED), ...tools];
        const isFault = (cell: string): boolean => !cell.startsWith(PASSED) && cell !== NOT_ASKED;
        faults.push(
          ...cells.flatMap((cell, column) =>
            isFault(cell) ? `${specimen.name} on ${server}, ${COLUMNS[column]}: ${cell}` : []
          ),
        );
        row([specimen.name, server, ...cells.map((cell) => isFault(cell) ? "**no**" : cell)]);
      }
    }
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
  if (faults.length > 0) throw new GenerationError(faults.join("\n"), { hint: "--only FAMILY runs one again." });
});

async function fetchTemplate(source: string, name: string): Promise<string> {
  const url = `${/^https?:/.test(source) ? source : pathToFileURL(source)}/${name}.jinja`;
  const response = await systemFetch(url, {}).catch(() => undefined);
  if (response?.ok) return await response.text();
  throw new UsageError(`Could not fetch ${url}.`, {
    hint: "Give --templates the models/templates folder of llama.cpp.",
  });
}
