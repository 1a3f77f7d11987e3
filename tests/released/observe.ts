// Runs the program and writes down what a script can rely on, as named lists of facts.
import { cra, MCP_OPENING, startCra } from "../support/cli.ts";
import { modelServer } from "../support/model-server.ts";
import { tempDir } from "../support/repo.ts";
import * as shop from "./shop.ts";

const { TASK, withModel } = shop;
const [JSON_FORMAT, JSONL_FORMAT] = [["--format", "json"], ["--format", "jsonl"]];

/** The keys whose values are words that a script compares. */
const WORD =
  /\.(status|kind|tier|outcome|cause|trigger|action|origin|query|phase|format|finish|unit)$|checks\[]\.name$/;

/** One fact for each value, such as `.files[].path: string`. Where `isExact` holds, it gives the value itself. */
function factsOf(value, path = "", isExact = (at) => WORD.test(at)) {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => factsOf(item, `${path}[]`, isExact))];
  if (value === null) return [`${path}: null`];
  if (typeof value !== "object") return [`${path}: ${isExact(path) ? JSON.stringify(value) : typeof value}`];
  return Object.entries(value).flatMap(([key, inner]) => factsOf(inner, `${path}.${key}`, isExact));
}

function notebook() {
  const facts = {};
  const add = (name, more) => facts[name] = [...new Set([...facts[name] ?? [], ...more])].sort();
  return {
    facts,
    add,
    json(name, { code, json }) {
      add(name, [`exit ${code}`, ...factsOf(json())]);
    },
    jsonl(name, { code, jsonLines }) {
      const events = jsonLines();
      add(name, [`exit ${code}`, ...factsOf(events.pop(), "", (at) => at === ".type" || WORD.test(at))]);
      // Whether these two are sent depends on timing.
      for (const { type, ...fields } of events.filter(({ type }) => !["progress", "check.output"].includes(type))) {
        add(`event ${type}`, factsOf(fields));
      }
    },
  };
}

function flagsIn(help) {
  return [...help.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)( <)?/gm)].flatMap(([, short, long, value]) => [
    `${long} ${value ? "takes a value" : "is a switch"}`,
    ...short ? [`${short} is ${long}`] : [],
  ]);
}

async function commandsAndFlags() {
  using folder = tempDir();
  const { facts, add, json } = notebook();
  const [help, fish] = await Promise.all([
    cra(folder, ["--help"]),
    cra(folder, ["completions", "fish", ...JSON_FORMAT]),
  ]);
  json("completions", fish);
  add("cra", flagsIn(help.stdout));
  await Promise.all(
    help.stdout.split("Commands:")[1].split("\n\n")[0].match(/(?<=^ {2})\w+/gm).map(async (name) => {
      const { stdout } = await cra(folder, [name, "--help"]);
      const places = stdout.split("\n")[0].match(/<[^>]+>|\[(?!options)[^\]]+]/g) ?? [];
      const takes = (place, index) => [`takes argument ${index + 1}`, ...place.includes("...") ? ["takes more"] : []];
      const required = places.filter((place) => place.startsWith("<")).length;
      add(`cra ${name}`, [...flagsIn(stdout), ...places.flatMap(takes), `requires ${required} arguments`]);
    }),
  );
  // Help gives choices in prose, and completions give them as lists.
  for (const line of fish.json().script.split("\n")) {
    const choices = / -f -a '([\w -]+)'/.exec(line)?.[1].split(" ") ?? [];
    const [command, flag] = [/__cra_at '(\w+):/.exec(line)?.[1], / -l (\S+)/.exec(line)?.[1]];
    const offered = choices.map((choice) => `${flag ? `--${flag}` : "the argument"} may be ${choice}`);
    if (offered.length > 0) add(command ? `cra ${command}` : "cra", offered);
  }
  return Object.fromEntries(Object.entries(facts).sort());
}

async function resultsAndEvents() {
  using repo = shop.cloneShop("unsolved");
  using folder = tempDir();
  const { facts, add, json, jsonl } = notebook();
  const run = (...args) => cra(repo, [...args, ...JSON_FORMAT]);
  const stream = (args, script) => withModel(repo, [...args, ...JSONL_FORMAT], script);

  jsonl("index", await cra(repo, ["index", ...JSONL_FORMAT]));
  jsonl("enrich", await stream(["enrich", "--model", shop.MODEL, "--promote"]));
  jsonl("retrieve", await stream(["retrieve", TASK, "--explain"]));
  const oneAbstains = (request) => request.seed % 3 ? shop.vote(0.2, "docs/post.md", "the parcels") : "No idea.";
  jsonl("plan that needs input", await stream(["plan", TASK], { votes: oneAbstains }));
  const asking = { edits: [shop.askingFor("docs/post.md")] };
  const lastChance = ["--max-attempts", "1", "--max-refinement-loops", "0"];
  jsonl("solve that needs input", await stream(["solve", TASK, ...lastChance], asking));
  const failing = { edits: [shop.WRONG_EDIT] };
  jsonl("solve that fails", await stream(["solve", TASK, ...lastChance], failing));
  const edits = [shop.askingFor("docs/post.md"), { text: shop.RIGHT_EDIT, reasoning: "Subtract it." }];
  repo.git("config", "user.name", "Test");
  repo.git("config", "user.email", "test@example.com");
  repo.git("config", "commit.gpgsign", "false");
  const solved = await stream(["solve", TASK, "--quorum", "1", "--commit"], { edits });
  jsonl("solve", solved);

  const [shown, exported] = await Promise.all([
    run("show", solved.jsonLines().at(-1).task_id),
    run("runs", "--export"),
  ]);
  // The fields of the other events are noted as they are sent.
  const framed = (logged) => ({ ...logged, events: logged.events.filter(({ type }) => type.startsWith("run.")) });
  json("show", { code: shown.code, json: () => framed(shown.json()) });
  add("show", shown.json().events.map(({ type }) => `logs ${type}`));
  add("runs --export", factsOf(framed(exported.jsonLines()[0])));
  await Promise.all([
    run("undo").then((result) => json("undo", result)),
    run("stats", "--since", "7d").then((result) => json("stats", result)),
    run("backup", folder.path("copies")).then((result) => json("backup", result)),
  ]);
  json("query search", await run("query", "search", "discount"));
  json("doctor", await withModel(repo, ["doctor", ...JSON_FORMAT], { edits: ["Ready."] }));
  json("runs --archive", await run("runs", "--archive"));
  return Object.fromEntries(Object.entries(facts).sort());
}

async function demo() {
  using folder = tempDir();
  const { facts, jsonl } = notebook();
  const body = "\n  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);\n}\n```";
  const rewrite = ({ choices }) => choices?.find((choice) => choice.includes("subtotal")) ?? body;
  await using server = modelServer(rewrite, { models: [shop.MODEL] });
  const args = ["demo", "--model", server.model, "--base-url", server.url, ...JSONL_FORMAT];
  jsonl("demo", await cra(folder, args, { env: { TMPDIR: folder.root } }));
  return { demo: facts.demo, "event definition.chosen": facts["event definition.chosen"] };
}

const FAILURES = {
  "an unknown flag": (repo) => cra(repo, ["index", "--zxqv", ...JSON_FORMAT]),
  "a wrong value": (repo) => cra(repo, ["runs", "--limit", "many", ...JSON_FORMAT]),
  "no index": (repo) => cra(repo, ["query", "unresolved", ...JSON_FORMAT]),
  "an unconfirmed config"(repo) {
    repo.git("add", "-f", shop.CONFIG);
    return withModel(repo, ["solve", TASK, ...JSON_FORMAT]);
  },
  "a refused key": (repo) => withModel(repo, ["plan", TASK, "--prepare", ...JSON_FORMAT], { apiKey: "another" }),
  "tests that cannot start": (repo) =>
    withModel(repo, ["solve", TASK, "--prepare", "--test-command", "./absent", ...JSON_FORMAT]),
  "a damaged undo record"(repo) {
    repo.write({ ".clean_room/undo/1.json": "{" });
    return cra(repo, ["undo", ...JSON_FORMAT]);
  },
  async "an interrupt"(repo) {
    await using server = modelServer(() => ({ stall: true }), { models: [shop.MODEL] });
    const running = startCra(repo, ["plan", TASK, "-c", "--prepare", "--base-url", server.url, ...JSON_FORMAT]);
    await running.until(() => server.requests.length > 0);
    running.kill("SIGINT");
    return await running.finished;
  },
};

async function errors() {
  const { facts, json, jsonl } = notebook();
  await Promise.all(
    Object.entries(FAILURES).map(async ([name, fail]) => {
      using repo = shop.cloneShop("unsolved");
      json(name, await fail(repo));
    }),
  );
  using folder = tempDir();
  jsonl("an unknown command, as JSON Lines", await cra(folder, ["zxqv", ...JSONL_FORMAT]));
  return Object.fromEntries(Object.entries(facts).sort());
}

async function mcpTools() {
  using repo = shop.releasedShop();
  const { facts, add } = notebook();
  const calls = [...Object.entries({ retrieve: { task: TASK }, ...shop.QUESTIONS }), ["deps", { path: "absent.py" }]];
  const input = MCP_OPENING + [
    { id: "list", method: "tools/list" },
    ...calls.map(([name, given], at) => ({
      id: `call ${at}`,
      method: "tools/call",
      params: { name, arguments: given },
    })),
  ].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const answers = (await cra(repo, ["mcp"], { input })).jsonLines();
  const resultOf = (wanted) => answers.find(({ id }) => id === wanted).result;

  for (const { name, inputSchema: { properties, required = [] }, annotations } of resultOf("list").tools) {
    const described = factsOf({ properties, annotations }, "", (at) => !at.endsWith(".description"));
    // One fact, since a further required argument would break every caller.
    add(`${name} takes`, [...described, `requires ${required.toSorted().join(", ") || "nothing"}`]);
  }
  calls.forEach(([name], at) => {
    const result = resultOf(`call ${at}`);
    add(`${name} ${result.isError ? "fails with" : "gives"}`, factsOf(result));
  });
  return facts;
}

export const OBSERVERS = {
  "commands and flags": commandsAndFlags,
  "results and events": resultsAndEvents,
  "demo's result": demo,
  "errors and exit codes": errors,
  "MCP tools": mcpTools,
};
