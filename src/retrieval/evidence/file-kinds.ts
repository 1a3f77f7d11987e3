import { isTestPath } from "../../core/path-kinds.ts";
import { codeLanguageOf } from "../../languages/notebook.ts";
import { isCode } from "../../languages/registry.ts";

/** `source` is the project's own code; every other kind is changed far less often. */
export type FileKind = "source" | "test" | "document" | "peripheral";

const PERIPHERAL =
  /(^|\/)(examples?|samples?|demos?|docs?|tutorials?|bench(es|marks?)?|fuzz(ing)?|vendor(ed)?|_vendor|third[_-]?party|extern(al)?|deps|dependencies|node_modules|dist)\/|\.min\.js$|\.pb\.\w+$|_pb2\.py$/i;
/** Written in a parsed language, and configuration all the same. */
const BUILD_SETTINGS =
  /\.gradle\.kts$|(^|\/)(Package(@[\w.-]+)?\.swift|mix\.exs|\.formatter\.exs|config\/\w+\.exs|build\.(zig|sc))$/;
/** A program without an extension. */
const COMMAND = /^(bin|libexec)\/([\w-]+\/)?[a-z][\w-]*$/;
/** Most shell scripts build or release a project that is written in something else. */
const CHORE = /^(?!(src|lib|libexec|bin)\/).*\.(ba)?sh$/;

export function kindOf(path: string): FileKind {
  if (!isCode(codeLanguageOf(path)) || BUILD_SETTINGS.test(path)) return COMMAND.test(path) ? "peripheral" : "document";
  if (isTestPath(path)) return "test";
  return PERIPHERAL.test(path) || CHORE.test(path) ? "peripheral" : "source";
}

/** A file that mostly passes on what others define. */
export function isBarrel(path: string): boolean {
  return /(^|\/)(__init__\.py|mod\.(rs|ts)|lib\.rs)$/.test(path);
}
