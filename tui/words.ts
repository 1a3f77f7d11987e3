// Words with their styles. Style is structure and never part of a string, so `Line` can make every string harmless.
import { dim, type Style, type Text as Words } from "../src/present/text.ts";

export { bold, cyan as accent, dim, green, red, type Style, type Text as Words, yellow } from "../src/present/text.ts";

export function styled(style: Style, text: Words): Words {
  return { style, text };
}

export const DOT: Words = dim(" · ");

/** The parts that are there, with a dot between them. */
export function dotted(...parts: readonly (Words | false | undefined)[]): Words {
  return parts.filter((part): part is Words => !!part).flatMap((part, i) => i === 0 ? [part] : [DOT, part]);
}
