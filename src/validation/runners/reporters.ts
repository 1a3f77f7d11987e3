// The reporters in a JavaScript runner's configuration, which is read and never run.
import { normalize } from "node:path";
import type { Call } from "./runner.ts";

export interface Reporters {
  readonly names: readonly string[];
  readonly hasOptions: boolean;
  /** Set where the list is not all written out, so that `names` may lack some. */
  readonly hasCode: boolean;
}

const STRING = /(["'`])(.*?)\1/g;

/** `usualFiles` matches the files that the runner reads unless it is given one. */
export function configuredReporters(call: Call, usualFiles: RegExp): Reporters | undefined {
  const given = /(?:^|\0)(?:-c|--config)[=\0]([^\0]+)/.exec(call.args.join("\0"))?.[1];
  for (const file of given ? [normalize(given)] : call.paths.filter((path) => usualFiles.test(path))) {
    const text = (call.source(file) ?? "").replace(/^\s*(\/\/.*|\/\*[^]*?\*\/)/gm, "");
    const value = /\breporters["']?\s*:\s*([^]*)/.exec(text)?.[1];
    if (value !== undefined) return parse(value);
  }
}

function parse(rest: string): Reporters {
  let [value, lists, objects, hasOptions] = ["", 0, 0, false];
  for (const [token] of rest.matchAll(/(["'`]).*?\1|[^]/g)) {
    if (lists === 0 && objects === 0 && /^[,}\n]$/.test(token)) break;
    if (token === "{") [objects, hasOptions] = [objects + 1, true];
    else if (token === "}") objects--;
    else if (objects > 0) continue;
    else if (token === "[" || token === "]") lists += token === "[" ? 1 : -1;
    else value += token;
  }
  const names = Array.from(value.matchAll(STRING), ([, , name]) => name);
  return { names, hasOptions, hasCode: /[^\s,]/.test(value.replace(STRING, "")) };
}
