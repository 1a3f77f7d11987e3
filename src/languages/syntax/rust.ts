import type { Node } from "web-tree-sitter";
import type { SourceFile } from "../source-file.ts";
import type { Linkage } from "../types.ts";
import { childOfType, declares, field, type Rule, type Syntax } from "./syntax.ts";

const constant: Rule = (node, file) => {
  if (!file.isLocal) declares("variable", isPublic)(node, file);
};

export const syntax: Syntax = {
  comments: "line_comment block_comment",
  literals: "string_literal raw_string_literal char_literal lifetime",
  attributes: "attribute_item",
  functions: "function_item closure_expression",
  keywords:
    `_ Self as async await bool break char const continue crate dyn else enum extern f32 f64 false fn for i32 i64
    if impl in isize let loop macro_rules match mod move mut pub ref return self static str struct super trait true type
    u16 u32 u64 u8 unsafe use usize where while`,
  rules: {
    function_item: declares("function", isPublic),
    function_signature_item: declares("function", isPublic),
    struct_item: declares("struct", isPublic),
    union_item: declares("struct", isPublic),
    enum_item: declares("enum", isPublic),
    trait_item: declares("interface", isPublic),
    type_item: declares("type", isPublic),
    associated_type: declares("type", isPublic),
    const_item: constant,
    static_item: constant,
    macro_definition: declares("macro", () => true),
    impl_item(node, file): void {
      const type = field(node, "type")?.text ?? "";
      const name = /^(?:[&*]\s*(?:'\w+\s+)?|(?:mut|const|dyn)\s+|\w+::)*(\w+)/.exec(type)?.[1] ??
        type.replace(/\s+/g, " ");
      file.define({ node, name, kind: "impl", body: field(node, "body"), exported: true });
    },
    mod_item(node, file): void {
      if (field(node, "body")) return declares("module", isPublic)(node, file);
      const alias = field(node, "name")?.text;
      const above = file.text.slice(Math.max(0, node.startIndex - 300), node.startIndex);
      const path = /#\[path\s*=\s*"([^"]+)"\]\s*(?:#\[.*\]\s*)*$/.exec(above)?.[1];
      if (alias) file.depend(node, { from: path ?? alias, alias, form: "module", scope: scopeOf(file) });
    },
    use_declaration(node, file): void {
      for (const [from, leaves] of Map.groupBy(leavesOf(field(node, "argument"), []), ({ from }) => from)) {
        const [names, as] = [leaves.map(({ name }) => name), leaves.map(({ local }) => local)];
        file.depend(node, { from, names, as, scope: scopeOf(file) });
      }
    },
    extern_crate_declaration(node, file): void {
      const from = field(node, "name")?.text;
      if (from) {
        file.depend(node, { from, names: ["self"], as: [field(node, "alias")?.text ?? from], scope: scopeOf(file) });
      }
    },
    macro_invocation(node, file): void {
      if (!file.isLocal) readItems(childOfType(node, "token_tree"), file, 2);
    },
  },
  linkage(file): Linkage {
    const items = file.definitions.filter(({ kind, parent }) =>
      kind !== "impl" && (!parent || parent.kind === "module")
    );
    return { defines: [...new Set(items.map(({ qualifiedName }) => qualifiedName))], uses: pathsUsed(file) };
  },
};

/** The grammar leaves a macro's arguments unparsed, though `cfg_x! { … }` and `cfg_if! { if … { … } }` hold items. */
function readItems(tokens: Node | undefined, file: SourceFile, depth: number): void {
  if (!tokens || depth === 0 || !file.startsWith(tokens, /\{/y)) return;
  if (!/\b(fn|struct|enum|impl|mod|use|trait|type|const|static|macro_rules)\b/.test(tokens.text)) return;
  if (file.readInside(tokens) || !file.startsWith(tokens, /\{\s*if\b/y)) return;
  for (const child of tokens.namedChildren) if (child.type === "token_tree") readItems(child, file, depth - 1);
}

interface Leaf {
  readonly from: string;
  readonly name: string;
  readonly local: string;
}

/** Flattens `a::{b, c::d as e}`. A bare `use a` takes `self` from `a`. */
function leavesOf(tree: Node | null, prefix: readonly string[]): Leaf[] {
  if (!tree || tree.type.endsWith("comment")) return [];
  const segments = (node: Node | null): string[] => [...prefix, ...node?.text.match(/(?:r#)?[\p{L}\w]+|\*/gu) ?? []];
  if (tree.type === "use_list") return tree.namedChildren.flatMap((child) => leavesOf(child, prefix));
  if (tree.type === "scoped_use_list") return leavesOf(field(tree, "list"), segments(field(tree, "path")));
  const path = segments(tree.type === "use_as_clause" ? field(tree, "path") : tree);
  const name = path.length > 1 ? path.pop()! : "self";
  const local = field(tree, "alias")?.text ?? (name === "self" ? path.at(-1) : name);
  return local ? [{ from: path.join("::"), name, local }] : [];
}

/** Paths in the code itself, such as `crate::io::copy(…)`, which need no `use`. */
function pathsUsed(file: SourceFile): string[] {
  const paths = new Set<string>();
  let next = 0;
  for (const { 0: path, index } of file.text.matchAll(/(?<![\w:])[a-z_]\w*(?:::\w+)+/g)) {
    while (file.imports[next]?.end <= index) next++;
    if (file.masked[index] || file.imports[next]?.start <= index || /^(std|core|alloc)::/.test(path)) continue;
    paths.add(path.replace(/(::[A-Z]\w*)::.*/, "$1"));
  }
  return [...paths].sort();
}

function scopeOf(file: SourceFile): string | undefined {
  let owner = file.owner;
  while (owner && owner.kind !== "module") owner = owner.parent;
  return owner?.qualifiedName;
}

function isPublic(node: Node, file: SourceFile): boolean {
  const { owner } = file;
  // A trait's members are as public as the trait.
  const isOfTrait = owner?.kind === "interface" ||
    (owner?.kind === "impl" && /\sfor\s/.test(file.text.slice(owner.start, owner.bodyStart)));
  return isOfTrait || file.startsWith(node, /pub\b/y);
}
