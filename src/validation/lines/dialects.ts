import { c, cpp } from "./dialects/c.ts";
import { csharp } from "./dialects/csharp.ts";
import { go } from "./dialects/go.ts";
import { java } from "./dialects/java.ts";
import { javascript } from "./dialects/javascript.ts";
import { php } from "./dialects/php.ts";
import { python } from "./dialects/python.ts";
import { ruby } from "./dialects/ruby.ts";
import { rust } from "./dialects/rust.ts";
import type { Dialect } from "./slots.ts";

/** By the keys of `CODE_LANGUAGES`. */
export const DIALECTS: Readonly<Record<string, Dialect>> = {
  python,
  typescript: javascript,
  tsx: javascript,
  javascript,
  go,
  rust,
  java,
  c,
  cpp,
  csharp,
  ruby,
  php,
};
