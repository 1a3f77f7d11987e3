import { familyOf, maskCode } from "../../../edits/text/masking.ts";
import { mentions } from "../../../edits/text/source.ts";
import { codeLanguageOf } from "../../../languages/notebook.ts";
import type { SourceDefinition } from "./opening.ts";

/** What a string interpolates is code, though masking hides it. */
const INTERPOLATED = /\{[^{}\n]*\}/g;

/** Whether the code of one definition, its comments and documentation aside, may refer to another. */
export function uses(user: SourceDefinition, used: SourceDefinition): boolean {
  const [language, { name }] = [codeLanguageOf(user.path), used.definition];
  if (familyOf(language) !== familyOf(codeLanguageOf(used.path)) || !mentions(user.code, name)) return false;
  const lines = maskCode(language, user.code).split("\n");
  const own = user.definition.declarationLine - user.definition.startLine;
  // Its own name in its head is no use of a namesake.
  const code = lines.with(own, lines[own].replace(user.definition.name, "")).join("\n");
  return mentions([code, ...user.code.match(INTERPOLATED) ?? []].join("\n"), name);
}
