// The types and namespaces around a node, in any parsed language.
import type { ParsedFile, Tree } from "../tree.ts";

/** Languages of one family see each other's names. */
export function familyOf(language: string): string {
  return /^(typescript|tsx)$/.test(language) ? "javascript" : language === "cpp" ? "c" : language;
}

export interface Owner {
  /** Empty for an object or a type that has no name. */
  readonly name: string;
  /** The trait or interface whose members this block implements. */
  readonly implemented?: string;
}

const TYPE =
  /^(class(_definition|_specifier)?|((abstract_)?class|interface|record|struct|trait|enum|annotation_type|type_alias)_declaration|(struct|union)_specifier|(struct|enum|trait|impl|union)_item|type_spec)$/;
const NAMESPACE = /^(namespace_(definition|declaration)|internal_module|mod_item|module)$/;

export function isType(node: Tree, language: string): boolean {
  if (node.type === "enum_specifier") return /^enum\s+(class|struct)\b/.test(node.text);
  if (node.type === "object_creation_expression") return node.parts.at(-1)?.type === "class_body";
  return node.isNamed && (TYPE.test(node.type) || (language === "ruby" && node.type === "module"));
}

/** The last name of a type as written: `Cart` in `&mut shop::Cart<T>`. */
export function plainName(written: string = ""): string {
  return /([\p{L}\w$]+)\W*$/u.exec(written.replace(/(?<=\w)\s*[<[][^]*/, ""))?.[1] ?? "";
}

/** The type whose members this node declares or implements. */
export function ownerOf(node: Tree, language: string): Owner | undefined {
  if (node.type === "impl_item") {
    const trait = node.field("trait");
    return { name: plainName(node.field("type")?.text), implemented: trait && plainName(trait.text) };
  }
  if (isType(node, language)) {
    if (node.type === "object_creation_expression") {
      return { name: "", implemented: plainName(node.field("type")?.text) };
    }
    const holder = /^(type_definition|variable_declarator)$/.test(node.parent?.type ?? "") ? node.parent : undefined;
    return { name: plainName((node.field("name") ?? holder?.field("declarator", "name"))?.text) };
  }
  if (node.type === "method_declaration" && language === "go") {
    return { name: plainName(node.field("receiver")?.parts[0]?.field("type")?.text) };
  }
  const written = node.type === "function_definition" && language === "cpp"
    ? /(\w+)(?:<[^(]*>)?::~?\w+\s*\(/.exec(node.field("declarator")?.text.replace(/\([^]*/, "(") ?? "")
    : node.type === "assignment_expression" && /^([\w$]+)\.prototype\b/.exec(node.field("left")?.text ?? "");
  return written ? { name: written[1] } : undefined;
}

/** Innermost first. */
export function ownersAround(node: Tree, language: string): Owner[] {
  return node.ancestors().flatMap((around) => ownerOf(around, language) ?? []);
}

export function segmentsOf(path: string): string[] {
  return path.split(/\s*(?:\.|::|\\)\s*/).filter(Boolean);
}

/** The namespace that a node lies in, from the file's own package down. */
export function namespaceAt(node: Tree, { root, language }: ParsedFile): string[] {
  const whole = root.parts.findLast(({ type, start, parts }) =>
    start < node.start && (/^(package_(declaration|clause)|file_scoped_namespace_declaration)$/.test(type) ||
      (type === "namespace_definition" && language === "php" && parts.length === 1))
  );
  const blocks = node.ancestors().reverse().filter((around) =>
    (NAMESPACE.test(around.type) || (language === "ruby" && around.type === "class")) &&
    (around.field("name")?.end ?? Infinity) <= node.start
  );
  const names = [whole?.field("name") ?? whole?.parts.at(-1), ...blocks.map((block) => block.field("name"))];
  return names.flatMap((name) => name ? segmentsOf(name.text) : []);
}
