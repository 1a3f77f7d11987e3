import assert from "node:assert/strict";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const SRC = fileURLToPath(new URL("../src", import.meta.url));
const LAYERS = [
  ["tui", "cli", "mcp"],
  ["present"],
  ["app"],
  ["solve"],
  ["planning"],
  ["context"],
  ["validation"],
  ["edits"],
  ["workspace"],
  ["exec"],
  ["retrieval"],
  ["knowledge"],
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
const where = (holds) => [...modules].filter(([, module]) => holds(module)).map(([path]) => path).sort();
const importers = (pattern) => where(({ imports }) => imports.some(({ target }) => pattern.test(target)));

Deno.test("imports point one way", () => {
  const upward = [...modules].flatMap(([path, { imports }]) =>
    imports
      .filter(({ local, target }) => local && !target.endsWith("deno.json") && folderOf(target) !== folderOf(path))
      .filter(({ target }) => layerOf(path) < 0 || layerOf(target) <= layerOf(path))
      .map(({ target }) => `${path} -> ${target}`)
  );
  assert.deepEqual(upward, []);
});

Deno.test("no module depends on itself", () => {
  const cleared = new Set();
  const visit = (path, trail) => {
    assert.ok(!trail.includes(path), [...trail, path].join(" -> "));
    if (cleared.has(path)) return;
    for (const { target, typeOnly } of modules.get(path)?.imports ?? []) if (!typeOnly) visit(target, [...trail, path]);
    cleared.add(path);
  };
  for (const path of modules.keys()) visit(path, []);
});

Deno.test("the engine knows no screen, and neither prints nor asks", () => {
  assert.deepEqual(importers(/^(ink|react)\b|^tui\//).filter((path) => folderOf(path) !== "tui"), []);
  const talking = where(({ text }) => /\bconsole\.\w+\(|\b(Deno|process)\.(stdout|stderr|stdin)\b/.test(text));
  assert.deepEqual(talking.filter((path) => !["cli", "present", "tui"].includes(folderOf(path))), []);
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

Deno.test("the subfolders of edits, recovery and models import one way, types included", () => {
  for (const folder of ["edits/", "context/recovery/", "models/"]) {
    // A subfolder counts as one part, and so does each file beside it.
    const partOf = (path) => folderOf(path.slice(folder.length));
    const edges = [...modules].filter(([path]) => path.startsWith(folder)).flatMap(([path, { imports }]) =>
      imports.filter(({ target }) => target.startsWith(folder)).map(({ target }) => [partOf(path), partOf(target)])
    );
    const visit = (part, trail) => {
      assert.ok(!trail.includes(part), `${folder}: ${[...trail, part].join(" -> ")}`);
      const next = new Set(edges.filter(([from, to]) => from === part && to !== part).map(([, to]) => to));
      for (const other of next) visit(other, [...trail, part]);
    };
    for (const part of new Set(edges.map(([from]) => from))) visit(part, []);
  }
});
