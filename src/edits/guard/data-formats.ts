// The formats of data and settings that an edit must leave readable.
import { parseJsonc } from "../../core/jsonc.ts";
import { splitLines } from "../../core/text.ts";
import { tomlProblem } from "../../core/toml.ts";
import { isNotebook } from "../../languages/notebook.ts";
import type { SyntaxProblem } from "../../languages/types.ts";
import { notebookProblems } from "./notebook-validity.ts";

/** For each level of a format's rules, what breaks it. The first is whether the text parses at all. */
type Levels = readonly (readonly SyntaxProblem[])[];

export interface DataFormat {
  readonly name: string;
  /** What a model most often has to learn. */
  readonly advice: string;
  readonly problems: (path: string, text: string, oldText: string) => Levels | Promise<Levels>;
}

const JSON_ADVICE: string = 'In JSON, commas part the items and none follows the last. In a string, write \\" for ".';
const JSON_NAME =
  /\.(jsonc?|geojson|webmanifest|code-workspace|code-snippets|avsc|har|arb)$|(^|\/)(composer|deno|flake|Pipfile)\.lock$/i;
const ALLOWS_COMMENTS =
  /(^|\/)([jt]sconfig[^/]*|deno|\.?devcontainer|\.[^/]*rc)\.json$|(^|\/)\.vscode\/|\.(jsonc|code-\w+)$|rc$/i;
const TOML_NAME = /\.toml$|(^|\/)(Pipfile|(Cargo|poetry|uv|pdm)\.lock)$/i;
const YAML_NAME = /\.(ya?ml|cff)$|(^|\/)\.clang-(format|tidy)$/i;

const JSON_FORMAT: DataFormat = {
  name: "JSON",
  advice: JSON_ADVICE,
  problems: (path, text) => [jsonProblem(text, false), ALLOWS_COMMENTS.test(path) ? [] : jsonProblem(text, true)],
};

const JSON_LINES: DataFormat = {
  name: "JSON Lines",
  advice: "Each line of this file is one whole JSON value.",
  problems: (_, text) => [
    splitLines(text).flatMap((line, at) =>
      line.trim() === "" ? [] : jsonProblem(line, true).map(({ message }) => ({ line: at + 1, message }))
    ),
  ],
};

const NOTEBOOK: DataFormat = {
  name: "notebook",
  advice: `To change a cell, write its plain code in SEARCH and REPLACE. ${JSON_ADVICE}`,
  problems: (_, text) => [jsonProblem(text, false), jsonProblem(text, true), notebookProblems(text)],
};

const TOML: DataFormat = {
  name: "TOML",
  advice: "In TOML, a string needs quotes, and each key and [table] is defined once.",
  problems: (_, text) => [[tomlProblem(text) ?? []].flat()],
};

const YAML: DataFormat = {
  name: "YAML",
  advice:
    "In YAML, indent with spaces, align the keys of one level, and quote a value that has `: ` or starts with a sign.",
  problems: async (path, text, oldText) =>
    isTemplate(path, text, oldText) ? [] : (await import("./yaml.ts")).yamlProblems(text),
};

/** `oldText` tells for a file such as `.prettierrc`, which may be in one of several formats. */
export function dataFormatOf(path: string, oldText: string): DataFormat | undefined {
  if (isNotebook(path)) return NOTEBOOK;
  if (JSON_NAME.test(path) || (/(^|\/)\.\w+rc$/.test(path) && /^\s*\{/.test(oldText))) return JSON_FORMAT;
  if (/\.(jsonl|ndjson)$/i.test(path)) return JSON_LINES;
  if (TOML_NAME.test(path)) return TOML;
  if (YAML_NAME.test(path)) return YAML;
}

function jsonProblem(text: string, strict: boolean): SyntaxProblem[] {
  return [parseJsonc(text, strict).problem ?? []].flat();
}

/** A template of Helm's or Jinja's is YAML only once it is filled in. */
function isTemplate(path: string, text: string, oldText: string): boolean {
  if (/(^|\/)templates\//.test(path)) return /(?<!\$)\{\{|\{%/.test(text);
  return oldText === "" && /^\s*(\{%|\{\{-)/m.test(text);
}
