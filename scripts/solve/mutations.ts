import { join } from "node:path";
import { maskLines } from "../../src/edits/text/masking.ts";
import { extractFacts } from "../../src/languages/extract.ts";
import { languageOf } from "../../src/languages/registry.ts";
import type { Mutation } from "./tasks.ts";

export interface Site {
  readonly kind: string;
  /** The outermost function around it, with its file. */
  readonly owner: string;
  readonly bug: Mutation;
}

type Operator = readonly [pattern: RegExp, replace: (match: RegExpExecArray) => string];

function swapping(...pairs: readonly (readonly [string, string])[]): Operator[1] {
  const others = new Map(pairs.flatMap(([a, b]) => [[a, b], [b, a]]));
  return ([found]) => others.get(found)!;
}

/** The usual operators of mutation testing. */
const OPERATORS: Readonly<Record<string, Operator>> = {
  boundary: [/(?<= )[<>]=?(?= )/g, swapping(["<", "<="], [">", ">="])],
  direction: [/(?<= )[<>]=?(?= )/g, swapping(["<", ">"], ["<=", ">="])],
  equality: [/(?<= )([=!]=|is not|is)(?= )/g, swapping(["==", "!="], ["is", "is not"])],
  logic: [/(?<= )(and|or|&&|\|\|)(?= )/g, swapping(["and", "or"], ["&&", "||"])],
  arithmetic: [/(?<=\S )[-+*/]=?(?= )/g, swapping(["+", "-"], ["*", "/"], ["+=", "-="], ["*=", "/="])],
  truth: [/\b([Tt]rue|[Ff]alse)\b/g, swapping(["true", "false"], ["True", "False"])],
  negation: [/(?<!is )\bnot |!(?=[\w(])/g, () => ""],
  constant: [/(?<![\w.])\d+(?![\w.])/g, ([found]) => String(Number(found) + 1)],
  arguments: [/(?<=\w\()([\w.]+), (?!\1\))([\w.]+)(?=\))/g, ([, first, second]) => `${second}, ${first}`],
};

/** Every one-line change that the operators can make in the bodies of a file's functions. */
export async function sitesIn(root: string, path: string): Promise<Site[]> {
  const text = await Deno.readTextFile(join(root, path));
  const language = languageOf(path);
  const { definitions } = await extractFacts(language, text);
  const functions = definitions.filter(({ kind }) => kind === "function" || kind === "method");
  return maskLines(language, text.split("\n")).flatMap((code, at) => {
    const line = at + 1;
    const owner = functions.find(({ signatureEndLine, endLine }) => signatureEndLine < line && line <= endLine);
    if (!owner) return [];
    return Object.entries(OPERATORS).flatMap(([kind, [pattern, replace]]) =>
      [...code.matchAll(pattern)].map((match) => ({
        kind,
        owner: `${path} ${owner.qualifiedName}`,
        bug: { path, line, column: match.index + 1, length: match[0].length, text: replace(match) },
      }))
    );
  });
}
