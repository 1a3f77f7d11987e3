// A language as it was written for the release.
import type { Node } from "web-tree-sitter";
import type { Syntax } from "../../../src/languages/syntax/syntax.ts";

type File = Parameters<Syntax["rules"][string]>[1];
type Names = readonly string[];

const KINDS = [
  ...["function", "method", "class", "interface", "struct", "enum", "type"] as const,
  ...["module", "impl", "variable", "macro", "section", "window"] as const,
];
const FORMS = ["reexport", "module", "relative", "system", "global", "file"] as const;

function describe(draft: NonNullable<File["owner"]>): unknown[] {
  return [
    [draft.name, draft.qualifiedName, draft.kind] satisfies string[],
    [draft.start, draft.end] satisfies number[],
    draft.bodyStart satisfies number | undefined,
    draft.doc satisfies string | undefined,
    draft.exported satisfies boolean,
    draft.forward satisfies boolean | undefined,
    draft.parent && describe(draft.parent),
  ];
}

function survey(node: Node, file: File): unknown[] {
  return [
    [file.text, file.namespace, file.doc] satisfies string[],
    file.masked satisfies Uint8Array,
    file.syntax satisfies Syntax,
    [file.isLocal, file.readInside(node), file.startsWith(node, /pub/y), file.definesType("Cart")] satisfies boolean[],
    file.enclosing satisfies Node | undefined,
    file.wrapped(node, "export", "decorated") satisfies Node,
    file.owner && describe(file.owner),
    file.definitions.map(describe),
    file.imports satisfies { start: number; end: number; dependency: { from: string } }[],
    file.remarks satisfies { start: number; end: number; isComment: boolean }[],
  ];
}

export const least: Syntax = {
  rules: {},
  comments: "comment",
  literals: "string",
  functions: "lambda",
  keywords: "if",
};

export const full: Syntax = {
  ...least,
  rules: {
    declaration(node, file) {
      for (const kind of KINDS) file.define({ node, kind, name: node.childForFieldName("name"), exported: false });
      file.define({
        node,
        kind: "method",
        name: "a",
        exported: true,
        body: node,
        qualifier: "A",
        doc: "",
        forward: true,
      });
    },
    import(node, file) {
      file.depend(node, { from: "a" });
      for (const form of FORMS) file.depend(node, { from: "a", names: ["b"], as: ["c"], alias: "d", form, scope: "e" });
    },
    package(node, file) {
      survey(node, file);
      file.mask(node);
      file.exportedNames.add(node.text);
      file.namespace = file.doc = node.text;
    },
  },
  attributes: "decorator",
  landmarks: "export",
  prepare: (text) => text.toLowerCase(),
  skim: (text, masked) => text.slice((masked satisfies Uint8Array).length),
  check: (root) => [{ line: (root satisfies Node).startPosition.row, message: "Unexpected" }],
  modulesBoundBy: ({ from, names, as, alias, form, scope }) => form ? alias ?? scope ?? from : as ?? names,
  linkage: (file, { references, members }) => ({
    imports: file.imports.map(({ dependency }) => dependency),
    namespace: file.namespace,
    defines: [...file.exportedNames],
    uses: [...(references satisfies ReadonlyMap<string, readonly number[]>).keys()],
    members: members satisfies Readonly<Record<string, Names>> | undefined,
  }),
};
