import { at, before, type Dialect, kinds } from "../slots.ts";
import { Braces } from "./braces.ts";
import { octalLiteral } from "./literals.ts";

const braces = new Braces({
  blocks: kinds("block"),
  cases: kinds("expression_case default_case type_case communication_case"),
  neverFallsThrough: true,
  heads: kinds("function_declaration method_declaration func_literal"),
  controls: kinds("if_statement for_statement"),
});

/** A label has to stay with these, for `break` and `continue`. */
const BREAKABLE = /^(for|select|\w+_switch)_statement$/;
const PACKAGE_CLAUSE = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*package\s+[\p{L}\p{N}_]+/u;

export const go: Dialect = {
  // Directives look like comments, but change the build.
  prepare: (text) => text.replace(/^[ \t]*\/\/(go:| \+build ).*/gm, (directive) => " ".repeat(directive.length)),
  witness(node, from) {
    const isTarget = node.parent?.type === "labeled_statement" && /_statement$/.test(node.type);
    if (isTarget && !BREAKABLE.test(node.type)) return before(node);
    return braces.witness(node, from);
  },
  loading: (root) => [at(root.endIndex, (probe) => `\nfunc init() { ${probe} }\n`)],
  probe: (id, { name }) => `${name}(${id})`,
  // The working directory is taken before any test can change it.
  support(text, { name, prefixes }, count) {
    const imports = `; import (${name}os "os"; ${name}atomic "sync/atomic")`;
    return `${text.replace(PACKAGE_CLAUSE, (clause) => clause + imports)}
var ${name}seen [${count}]uint32
var ${name}home, _ = ${name}os.Getwd()

func ${name}(n int) {
	if ${name}atomic.LoadUint32(&${name}seen[n]) == 0 {
		${name}mark(n)
	}
}

func ${name}mark(n int) {
	${name}atomic.StoreUint32(&${name}seen[n], 1)
	id := [...]string{${Array.from({ length: count }, (_, id) => `"${id}"`).join(", ")}}[n]
	for _, prefix := range [...]string{${prefixes.map(octalLiteral).join(", ")}} {
		_ = ${name}os.Mkdir(prefix+id, 0700)
		_ = ${name}os.Mkdir(${name}home+"/"+prefix+id, 0700)
	}
}
`;
  },
};
