// How each language gets from a name in one file to a declaration in another.
import { REQUIRE } from "../../edits/guard/names/imports.ts";
import { namespaceAt, segmentsOf } from "../../edits/guard/names/owners.ts";
import { folderOf } from "../../languages/linkers/linker.ts";
import type { Dependency } from "../../languages/types.ts";
import { type Declaration, declarationsOf, type Place } from "./sources.ts";
import type { Surroundings, Verdict } from "./symbol.ts";

export interface Reach {
  /** Whether a file's own declarations are only some of those in a namespace. */
  readonly byNamespace?: true;
  /** Whether this top-level declaration is the symbol's. */
  declares(declaration: Declaration): boolean;
  imported(place: Place): Verdict;
  /** For a bare name that its file neither declares nor imports by name. */
  undeclared(place: Place): Verdict;
  /** Undefined where the receiver is no module or namespace. */
  qualified(place: Place, receiver: string): Verdict | undefined;
}

type Create = (target: Declaration, homes: ReadonlySet<string>, around: Surroundings) => Reach;

export const reachOf: Create = (target, homes, around) =>
  ({ python, javascript, go, rust }[target.source.family] ?? namespaces)(target, homes, around);

const is = (holds: boolean | undefined): Verdict => holds ? "same" : "other";
const spaceOf = ({ source, mention }: Place): string => namespaceAt(mention.node, source.file).join(".");

const python: Create = (_target, homes, { name, modules }) => {
  const offers = (path: string, from: string): boolean =>
    modules.filesOf(path, { from, names: [name] }).some((file) => homes.has(file));
  return {
    declares: ({ source }) => homes.has(source.path),
    imported: ({ source, mention }) => is(offers(source.path, mention.imported!.from!)),
    undeclared: ({ source: { path } }) => is(modules.wildcardsOf(path).some(({ from }) => offers(path, from))),
    qualified({ source: { path } }, receiver): Verdict | undefined {
      const [head, ...rest] = segmentsOf(receiver);
      const found = /^[\p{L}\w.]+$/u.test(receiver) ? modules.importOf(path, head) : undefined;
      if (!found) return undefined;
      const { dependency: { from }, taken } = found;
      const tail = [...taken ? [taken] : [], ...rest].join(".");
      if (offers(path, from + (tail && !from.endsWith(".") ? "." : "") + tail)) return "same";
      // A package may pass on a module of another under its own name.
      const origin = taken && rest.length === 0 ? modules.filesOf(path, { from, names: [taken] }).at(-1) : undefined;
      return is(origin !== undefined && homes.has(origin) && origin.endsWith(`/${taken}.py`));
    },
  };
};

const javascript: Create = (target, homes, { name, modules }) => {
  const { text } = target.source.file;
  const leadsHome = (path: string, dependency: Dependency): boolean =>
    modules.filesOf(path, dependency).some((file) => homes.has(file));
  const [, exportedWhole] =
    /(?:export\s+default|module\.exports\s*=|export\s*=)\s+(?:(?:async|abstract|function\*?|class)\s+)*(\S?[\w$]*)/
      .exec(text) ?? [];
  const isScript = !/^(import|export)\b|\b(require\(|exports\b)/m.test(text);
  return {
    declares: (declaration) => homes.has(declaration.source.path) && spaceOf(declaration) === spaceOf(target),
    imported({ source, mention }): Verdict {
      const { from, isDefault } = mention.imported!;
      return is(
        (!isDefault || exportedWhole === name) &&
          leadsHome(source.path, { from: from!, names: [isDefault ? "default" : name] }),
      );
    },
    undeclared: () => is(isScript),
    qualified({ source: { path } }, receiver): Verdict | undefined {
      if (spaceOf(target)) {
        return spaceOf(target).split(".").at(-1) === segmentsOf(receiver).at(-1) ? "same" : undefined;
      }
      if (/^(module\.)?exports$/.test(receiver)) return is(homes.has(path));
      if (/^(window|globalThis)$/.test(receiver)) return is(isScript);
      const required = REQUIRE.exec(receiver)?.[1];
      const { dependency = required && { from: required }, taken } = modules.importOf(path, receiver) ?? {};
      if (!dependency) return undefined;
      const isModule = taken === undefined || (taken === "default" && !/\bexport\s+default\b/.test(text));
      if (isModule) return is(leadsHome(path, { from: dependency.from, names: [name] }));
      // With `export * as cart from …`, a named import is a module too.
      const [barrel] = modules.filesOf(path, { from: dependency.from });
      const passed = barrel
        ? modules.linkage(barrel).imports?.find(({ names, as }) => names?.[0] === "*" && as?.[0] === taken)
        : undefined;
      return is(passed && leadsHome(barrel, { from: passed.from, names: [name] }));
    },
  };
};

const go: Create = (target, _homes, { modules }) => {
  const folder = folderOf(target.source.path);
  const isInPackage = (place: Place): boolean =>
    folderOf(place.source.path) === folder && spaceOf(place) === spaceOf(target);
  const leadsHome = (path: string, dependency: Dependency): boolean =>
    modules.filesOf(path, dependency).some((file) => folderOf(file) === folder);
  return {
    declares: isInPackage,
    imported: () => "other",
    undeclared: (place) =>
      is(isInPackage(place) || modules.wildcardsOf(place.source.path).some((all) => leadsHome(place.source.path, all))),
    qualified({ source: { path } }, receiver): Verdict | undefined {
      const named = modules.importOf(path, receiver)?.dependency;
      // A package need not be named like its folder.
      const imports = named ? [named] : receiver === spaceOf(target) ? modules.linkage(path).imports ?? [] : [];
      return is(imports.some((dependency) => leadsHome(path, dependency)));
    },
  };
};

const rust: Create = (target, homes, { name, modules, sources }) => {
  const isMacro = target.binding.declarer.type === "macro_definition";
  const neighbours = declarationsOf(sources, name).filter(({ source, binding }) =>
    homes.has(source.path) && binding.level === "top"
  );
  const byPath = (place: Place, from: string): Verdict => {
    const { path } = place.source;
    const resolution = modules.resolve(path, {
      from: from || "self",
      names: [name],
      scope: spaceOf(place) || undefined,
    });
    if (typeof resolution === "string") return resolution === "external" ? "other" : "doubt";
    if (!homes.has(resolution[0])) return is(isMacro && from !== "std");
    // The path leads to a file, which may hold several modules, or a type with a function of this name.
    const last = segmentsOf(from).at(-1) ?? "";
    const inner = neighbours.find((each) => spaceOf(each).split(".").at(-1) === last);
    if (inner) return is(spaceOf(inner) === spaceOf(target));
    return /^\p{Lu}/u.test(last)
      ? "other"
      : is(spaceOf(target) === "" || neighbours.every((each) => spaceOf(each) !== ""));
  };
  return {
    declares: (declaration) => homes.has(declaration.source.path) && spaceOf(declaration) === spaceOf(target),
    imported: (place) => byPath(place, place.mention.imported!.from!),
    undeclared: (place) => isMacro ? is(place.source.file.text[place.mention.node.end] === "!") : byPath(place, "self"),
    qualified: (place, receiver) =>
      place.source.file.text.endsWith("::", place.mention.start)
        ? byPath(place, receiver.replace("$crate", "crate"))
        : undefined,
  };
};

/** Java, C#, PHP, Ruby, C and C++. */
const namespaces: Create = (target, _homes, { name, modules, sources }) => {
  const { family } = target.source;
  const isPrivate = ({ source, binding }: Declaration): boolean =>
    family === "c" && /\.c(c|pp|xx|\+\+)?$/.test(source.path) &&
    (binding.kind === "type" || /^(static\b|#)/.test(binding.declarer.text) || binding.declarer.type === "enumerator");
  const all = declarationsOf(sources, name).filter(({ binding }) => binding.level === "top");
  const declares = (declaration: Declaration): boolean =>
    isPrivate(declaration) || isPrivate(target)
      ? declaration.source === target.source
      : spaceOf(declaration) === spaceOf(target);
  const among = (found: readonly Declaration[]): Verdict | undefined =>
    found.length === 0 ? undefined : found.every(declares) ? "same" : found.some(declares) ? "doubt" : "other";
  const visibleIn = ({ source }: Place): Declaration[] => {
    const own = all.filter((each) => isPrivate(each) && each.source === source);
    return own.length > 0 ? own : all.filter((each) => !isPrivate(each));
  };
  const qualified = (place: Place, receiver: string): Verdict | undefined => {
    const written = segmentsOf(receiver.replace(/^global::/, "")).join(".");
    const isValue = /^(c|php|ruby)$/.test(family) &&
      /(\.|->)\s*$/.test(place.source.file.text.slice(place.mention.start - 9, place.mention.start));
    return isValue ? undefined : among(visibleIn(place).filter((each) => `.${spaceOf(each)}`.endsWith(`.${written}`)));
  };
  return {
    byNamespace: true,
    declares,
    qualified,
    imported: (place) => qualified(place, place.mention.imported!.from!) ?? "other",
    undeclared(place): Verdict {
      const [visible, space] = [visibleIn(place), spaceOf(place).split(".").filter(Boolean)];
      const isFlat = family === "java" || family === "php";
      const seesGlobals = family === "php" && target.binding.kind !== "type";
      for (let depth = space.length; depth >= 0; depth--) {
        if (isFlat && depth < space.length && !(seesGlobals && depth === 0)) continue;
        const verdict = among(visible.filter((each) => spaceOf(each) === space.slice(0, depth).join(".")));
        if (verdict) return verdict;
      }
      const opened = [
        ...modules.wildcardsOf(place.source.path).map(({ from }) => from),
        ...[...place.source.file.text.matchAll(/\busing namespace ([\w:]+)/g)].map(([, path]) =>
          segmentsOf(path).join(".")
        ),
      ];
      // A header, a global `using` or a base class may open a namespace out of sight.
      return among(visible.filter((each) => opened.includes(spaceOf(each)))) ??
        (isFlat ? "other" : among(visible) ?? "other");
    },
  };
};
