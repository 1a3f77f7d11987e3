import type { Node } from "web-tree-sitter";
import { hidePreprocessor } from "../../../languages/syntax/c-preprocessor.ts";
import { field } from "../../../languages/syntax/syntax.ts";
import { around, before, type Dialect, kinds, type Slot, type Witness } from "../slots.ts";
import { Braces } from "./braces.ts";
import { octalLiteral } from "./literals.ts";

export const c: Dialect = dialectWith(beforeInC);
/** Also the headers of C. */
export const cpp: Dialect = dialectWith(before);

function dialectWith(beforeStatement: (statement: Node) => Slot): Dialect {
  const braces = new Braces({
    blocks: kinds("compound_statement"),
    cases: kinds("case_statement labeled_statement"),
    heads: kinds("function_definition lambda_expression catch_clause"),
    controls: kinds("if_statement for_statement for_range_loop while_statement do_statement"),
    before: (statement) => followsMacro(statement) ? "unknown" : beforeStatement(statement),
  });
  return {
    prepare: (text) => hidePreprocessor(keepTellingMacros(text)),
    witness: (node, from) => braces.witness(node, from),
    sealed,
    loading: (root) => braces.entries(root, ["function_definition"], sealed),
    probe: (id, { name }) => `${name}(${id})`,
    support,
  };
}

const CALLED_MACRO = new RegExp(
  String.raw`(?<=^[ \t]+)[A-Z_][A-Z\d_]*(?=\((?:"(?:\\.|[^"\\\n])*"|[^;{}"]){0,2000}\);)`,
  "gm",
);

/** Of the macros that would be hidden, these matter here: one that is called as a statement, and `constexpr`. */
function keepTellingMacros(text: string): string {
  return text.replace(CALLED_MACRO, (name) => name.toLowerCase())
    .replace(/(?<!#\s*\w+[ \t]+)\b[A-Z_]*CONSTE(XPR|VAL)[A-Z\d_]*\b/g, (name) => "constexpr".padEnd(name.length));
}

/** A hidden macro, which looks like an empty comment, may be the head of a loop whose body this is. */
function followsMacro({ previousSibling }: Node): boolean {
  return previousSibling?.type === "comment" && /^\/\*\s*\*\/$/.test(previousSibling.text);
}

/** Older C allows no statement before a declaration, so there the probe is a declaration too. */
function beforeInC(statement: Node): Slot {
  if (!/^(declaration|type_definition|\w+_specifier)$/.test(statement.type)) return before(statement);
  return around(statement, (probe) => `__attribute__((unused)) int cra_at${statement.startIndex} = ${probe}; `, "");
}

function sealed(node: Node): Witness | undefined {
  if (node.type === "preproc_function_def") return "unknown";
  if (node.type !== "function_definition" && node.type !== "declaration") return undefined;
  if (!node.children.some(({ type, text }) => type === "type_qualifier" && /^const(expr|eval)$/.test(text))) {
    return undefined;
  }
  return field(node, "body") || node.descendantsOfType("lambda_expression").length > 0 ? "unknown" : undefined;
}

/**
 * The function is weak, so that a header can bring it to many files. No system header comes before the file's own
 * feature macros, and `mkdir` is reached under another name than any that the file may use.
 */
function support(...[text, { name, prefixes }, count]: Parameters<NonNullable<Dialect["support"]>>): string {
  return `#ifndef ${name}_DECLARED
#define ${name}_DECLARED
int ${name}(int) __attribute__((weak));
#endif
#line 1
${text}

#ifndef ${name}_DEFINED
#define ${name}_DEFINED
#include <errno.h>
#ifdef __APPLE__
int ${name}_mkdir(const char *, unsigned) __asm__("_mkdir");
#else
int ${name}_mkdir(const char *, unsigned) __asm__("mkdir");
#endif
int ${name}(int cra_n) {
  static char cra_seen[${count}];
  static const char *const cra_prefixes[] = {${prefixes.map(octalLiteral).join(", ")}};
  static const char *const cra_ids[] = {${Array.from({ length: count }, (_, id) => `"${id}"`).join(", ")}};
  if (!__atomic_load_n(&cra_seen[cra_n], __ATOMIC_RELAXED)) {
    char cra_path[${Math.max(...prefixes.map((prefix) => octalLiteral(prefix).length)) + String(count).length}];
    int cra_errno = errno, cra_i;
    __atomic_store_n(&cra_seen[cra_n], 1, __ATOMIC_RELAXED);
    for (cra_i = 0; cra_i < ${prefixes.length}; cra_i++) {
      __builtin_strcat(__builtin_strcpy(cra_path, cra_prefixes[cra_i]), cra_ids[cra_n]);
      ${name}_mkdir(cra_path, 0700);
    }
    errno = cra_errno;
  }
  return 0;
}
#endif
`;
}
