import { javascript } from "./dialects/javascript.ts";
import { python } from "./dialects/python.ts";
import type { Dialect } from "./slots.ts";

/** By the keys of `CODE_LANGUAGES`. */
export const DIALECTS: Readonly<Record<string, Dialect>> = {
  python,
  typescript: javascript,
  tsx: javascript,
  javascript,
};
