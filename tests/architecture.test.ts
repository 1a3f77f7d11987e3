import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const SRC = fileURLToPath(new URL("../src", import.meta.url));
/** From the top down. Any other folder is a screen, and lies above them all. */
const LAYERS = [
  ["present"],
  ["app"],
  ["solve", "answer", "threads"],
  ["planning"],
  ["tools"],
  ["context"],
  ["validation"],
  ["edits"],
  ["workspace"],
  ["exec"],
  ["retrieval"],
  ["knowledge"],
  ["secrets"],
  ["config"],
  ["store", "languages", "git", "models"],
  ["core"],
];
/** Relative to src, but for the terminal UI, which lies beside it. */
const nameOf = (file) => relative(SRC, file).replaceAll("\\", "/").replace(/^\.\.\/tui\//, "tui/");

function filesUnder(folder) {
  return [...Deno.readDirSync(folder)].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesUnder(join(folder, name)) : /\.tsx?$/.test(name) ? [join(folder, name)] : []
  );
}

const modules = new Map(
  [SRC, join(SRC, "../tui")].flatMap(filesUnder).map((file) => {
    // Template literals hold other programs' text, such as the demo's project.
    const text = Deno.readTextFileSync(file);
    const imports = [...text.matchAll(/^(?:import|export) (type )?[^;]*?from "([^"]+)"|import\("([^"]+)"\)/gm)].map(
      (match) => {
        const specifier = match[2] ?? match[3];
        const local = specifier.startsWith(".");
        return {
          local,
          typeOnly: !!match[1],
          lazy: !!match[3],
          target: local ? nameOf(join(dirname(file), specifier)) : specifier,
        };
      },
    ).filter(({ target }) => !target.endsWith(".js")); // Those are in the text of the demo's project.
    return [nameOf(file), { text, imports }];
  }),
);
const folderOf = (path) => path.split("/")[0];
const layerOf = (path) => LAYERS.findIndex((layer) => layer.includes(folderOf(path)));
const isScreen = (path) => layerOf(path) < 0;
const where = (holds) => [...modules].filter(([, module]) => holds(module)).map(([path]) => path).sort();
const importers = (pattern) => where(({ imports }) => imports.some(({ target }) => pattern.test(target)));

Deno.test("imports point down, and no screen imports another", () => {
  const upward = [...modules].flatMap(([path, { imports }]) =>
    imports
      .filter(({ local, target }) => local && !target.endsWith("deno.json") && folderOf(target) !== folderOf(path))
      .filter(({ target }) => layerOf(target) <= layerOf(path))
      .map(({ target }) => `${path} -> ${target}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("a screen reaches the engine through app", () => {
  const open = ["present", "app", "config", "core"];
  const bypassing = [...modules].filter(([path]) => isScreen(path)).flatMap(([path, { imports }]) =>
    imports.filter(({ local, typeOnly, target }) =>
      local && !typeOnly && !isScreen(target) && !open.includes(folderOf(target))
    ).map(({ target }) => `${path} -> ${target}`)
  );
  assert.deepEqual(bypassing, []);
});

/** One cycle among `[from, to]` pairs, as its path, or undefined. */
function cycleIn(edges) {
  const [next, cleared] = [Map.groupBy(edges, ([from]) => from), new Set()];
  const visit = (node, trail) => {
    if (trail.includes(node)) return [...trail.slice(trail.indexOf(node)), node].join(" -> ");
    if (cleared.has(node)) return undefined;
    for (const [, to] of next.get(node) ?? []) {
      const cycle = visit(to, [...trail, node]);
      if (cycle) return cycle;
    }
    cleared.add(node);
  };
  return [...next.keys()].map((node) => visit(node, [])).find(Boolean);
}

const edges = [...modules].flatMap(([path, { imports }]) =>
  imports.filter(({ local }) => local).map(({ target }) => [path, target])
);

Deno.test("no file depends on itself, not even for a type", () => {
  assert.equal(cycleIn([["a", "b"], ["b", "c"], ["c", "b"]]), "b -> c -> b");
  assert.equal(cycleIn(edges), undefined);
});

Deno.test("no two folders side by side depend on each other, at any depth", () => {
  const betweenSiblings = edges.flatMap((edge) => {
    const [from, to] = edge.map((path) => path.split("/").slice(0, -1));
    const fork = from.findIndex((name, depth) => name !== to[depth]);
    return fork >= 0 && fork < to.length ? [[from, to].map((names) => names.slice(0, fork + 1).join("/"))] : [];
  });
  assert.equal(cycleIn(betweenSiblings), undefined);
});

Deno.test("the loop knows no strategy, a strategy no runner, and proofreading belongs to function", () => {
  const outside = (folder) => (path) => !path.startsWith(folder);
  assert.deepEqual(importers(/^solve\/strategies\/\w+\//).filter(outside("solve/strategies/")), []);
  assert.deepEqual(importers(/\/proofreading\//).filter(outside("solve/strategies/function/")), []);
  assert.deepEqual(importers(/^validation\/runners\//).filter(outside("validation/")), []);
});

Deno.test("one module fits prompts, and one knows how reasoning is marked", () => {
  assert.deepEqual(where(({ text }) => /await \w+\.countPrompt\(/.test(text)), ["models/fit-prompt.ts"]);
  assert.deepEqual(where(({ text }) => /["'`]<\/?think>["'`](?! block)/.test(text)), ["models/markup.ts"]);
});

Deno.test("the engine knows no screen, and neither prints nor asks", () => {
  assert.deepEqual(importers(/^(ink|react)\b|^tui\//).filter((path) => folderOf(path) !== "tui"), []);
  const talking = where(({ text }) => /\bconsole\.\w+\(|\b(Deno|process)\.(stdout|stderr|stdin)\b/.test(text));
  assert.deepEqual(talking.filter((path) => !isScreen(path) && path !== "present/stdio.ts"), []);
});

Deno.test("only a command that shows the terminal UI loads it", () => {
  const main = Deno.readTextFileSync(join(SRC, "../main.ts"));
  assert.doesNotMatch(main, /^import (?!type )[^;]*"\.\/tui\//m);
  const loadedAtOnce = new Set(["tui/mod.ts", "tui/indexer.ts"]);
  for (const path of loadedAtOnce) {
    for (const { target, typeOnly, lazy } of modules.get(path)?.imports ?? []) {
      if (!typeOnly && !lazy) loadedAtOnce.add(target);
    }
  }
  assert.deepEqual([...loadedAtOnce].filter((path) => /^(ink|react)\b|\.tsx$/.test(path)), []);
});

Deno.test("text reaches Ink only through the component that makes it harmless", () => {
  const drawsText = ({ text }) => /^import \{[^}]*\b(Text|Transform)\b[^}]*\} from "ink"/m.test(text);
  assert.deepEqual(where(drawsText), ["tui/components/line.tsx"]);
});

Deno.test("only the knowledge layer opens curated, and only its writer for writing", () => {
  assert.deepEqual(where(({ text }) => /getConnection\("curated"(?![^)]*readOnly: true)/.test(text)), [
    "knowledge/writer.ts",
  ]);
  assert.deepEqual([...new Set(importers(/^store\/(connection|database)/).map(folderOf))], ["knowledge", "store"]);
  assert.deepEqual(importers(/^knowledge\//).filter((path) => folderOf(path) === "solve"), []);
  assert.deepEqual(
    importers(/^knowledge\/(writer|indexer|enrich|prepare)/).filter((path) => folderOf(path) === "retrieval"),
    [],
  );
});

Deno.test("each replaceable library sits behind one module", () => {
  for (const library of ["commander", "@clack/prompts", "smol-toml", "jsonc-parser", "@libsql/client"]) {
    assert.equal(importers(new RegExp(`^${library}`)).length, 1, `${library}: ${importers(new RegExp(`^${library}`))}`);
  }
});
