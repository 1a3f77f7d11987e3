// V8's own counts, which Node and Deno write when asked. They are of the text that ran, which may not be the file's.
import { fileURLToPath } from "node:url";
import type { CodePlace } from "../../retrieval/types.ts";
import { readTextIfFile } from "../../workspace/inventory.ts";
import { reportsIn, type Sighting, type Tracer, type TraceSite } from "./tracer.ts";

interface Script {
  readonly url: string;
  /** The script as a whole comes first, and an outer function before those in it. */
  readonly functions: readonly {
    readonly functionName: string;
    /** The whole function, and then those of its blocks that have another count. */
    readonly ranges: readonly { readonly startOffset: number; readonly endOffset: number; readonly count: number }[];
  }[];
}

export const nodeCounts: Tracer = {
  start: ({ folder }) => ({ variables: () => ({ NODE_V8_COVERAGE: folder }) }),
  read,
};

export const denoCounts: Tracer = {
  start: ({ folder, call: { call } }) =>
    /\s--coverage\b/.test(call.text) ? undefined : { add: [`--coverage=${folder}`] },
  read,
};

function* read({ root, folder }: TraceSite): Generator<Sighting> {
  for (const report of reportsIn(folder, /\.json$/)) {
    // Node writes a file for each process, and Deno one for each script.
    const found: Script & { readonly result?: readonly Script[] } = JSON.parse(report);
    for (const script of found.result ?? [found]) {
      const file = script.url.startsWith("file:") ? fileURLToPath(script.url) : script.url;
      if (!file.startsWith(root) || file.slice(root.length).includes("/node_modules/")) continue;
      yield [file, placesIn(script, readTextIfFile(file) ?? "")];
    }
  }
}

function placesIn({ functions: [whole, ...functions] }: Script, text: string): CodePlace[] {
  // A byte order mark may be counted or not.
  const isAsWritten = [0, 1].includes(whole.ranges[0].endOffset - text.length);
  if (!isAsWritten) {
    return functions.filter(({ functionName, ranges }) => functionName && ranges[0].count > 0)
      .map(({ functionName }) => functionName.split(/[ .]/).at(-1)!);
  }
  const hasRun = new Uint8Array(text.length);
  for (const { startOffset, endOffset, count } of functions.flatMap(({ ranges }) => ranges)) {
    hasRun.fill(Math.sign(count), startOffset, endOffset);
  }
  let offset = 0;
  return text.split("\n").flatMap((line, index) => {
    const start = offset + Math.max(0, line.search(/\S/));
    offset += line.length + 1;
    return hasRun.subarray(start, offset - 1).includes(1) ? index + 1 : [];
  });
}
