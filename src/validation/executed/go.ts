// Go's cover profile, which names files by their import path and counts blocks of statements.
import { join, posix } from "node:path";
import { readTextIfFile } from "../../workspace/inventory.ts";
import { SEPARATOR } from "../runners/results.ts";
import { linesFrom, reportsIn, type Sighting, type Tracer, type TraceSite, type Tracing } from "./tracer.ts";

const BLOCK = /^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ [1-9]\d*$/gm;

export const goProfile: Tracer = {
  start(site: TraceSite): Tracing | undefined {
    const { folder, names, call: { runner, call } } = site;
    const packages = names.map((name) => name.split(SEPARATOR)[0]);
    const modules = modulesOf(site).filter(({ name }) => packages.some((path) => isIn(name, path)));
    if (modules.length === 0) return undefined;
    // With coverage on, every package that the command names would be built anew.
    const own = moduleName(call.source("go.mod"));
    const tests = own ? call.paths.filter((path) => packages.includes(posix.join(own, posix.dirname(path)))) : [];
    const { drop, add = [] } = runner.selectFiles?.(tests, call) ?? {};
    const covered = modules.map(({ name }) => `${name}/...`).join(",");
    return { drop, add: [...add, `-coverpkg=${covered}`, `-coverprofile=${join(folder, "profile")}`] };
  },
  *read(site: TraceSite): Generator<Sighting> {
    const modules = modulesOf(site);
    const folders = new Set<string>();
    for (const report of reportsIn(site.folder, /^profile$/)) {
      for (const [, file, start, end] of report.matchAll(BLOCK)) {
        const module = modules.find(({ name }) => isIn(name, file));
        if (!module) continue;
        const path = posix.join(module.folder, file.slice(module.name.length));
        folders.add(posix.dirname(path));
        yield [join(site.root, path), linesFrom(Number(start), Number(end))];
      }
    }
    // A file of types or constants has no block, but comes with its package.
    for (const path of site.paths) {
      if (path.endsWith(".go") && folders.has(posix.dirname(path))) yield [join(site.root, path), []];
    }
  },
};

/** The longest name first, since one module may lie in another. */
function modulesOf({ root, paths }: TraceSite): { name: string; folder: string }[] {
  return paths.filter((path) => posix.basename(path) === "go.mod").flatMap((path) => {
    const name = moduleName(readTextIfFile(join(root, path)));
    return name ? { name, folder: posix.dirname(path) } : [];
  }).sort((a, b) => b.name.length - a.name.length);
}

function moduleName(manifest: string = ""): string | undefined {
  return /^module\s+"?([^\s"]+)/m.exec(manifest)?.[1];
}

function isIn(module: string, path: string): boolean {
  return `${path}/`.startsWith(`${module}/`);
}
