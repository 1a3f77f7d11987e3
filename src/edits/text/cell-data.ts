// A cell is shown with a mark for each picture or sequence in it, and a model copies the mark.
import { splitLines } from "../../core/text.ts";
import { dataIn, LEFT_OUT, withoutData } from "../../languages/notebook.ts";
import type { Line } from "./text-file.ts";

/** The edited lines with the data of the `saved` cell. A mark stays where it is unclear what it stands for. */
export function withDataBack(edited: readonly Line[], saved: string): readonly Line[] {
  const held = Map.groupBy(splitLines(saved).filter((line) => dataIn(line).length > 0), withoutData);
  const marked = Map.groupBy(edited.filter(({ text }) => text.includes(LEFT_OUT)), ({ text }) => text);
  // Lines that look alike are told apart by their order, which holds only if none was added or dropped.
  const isKept = (text: string): boolean => held.has(text) && held.get(text)!.length === marked.get(text)?.length;
  const loose = splitLines(saved).filter((line) => !isKept(withoutData(line))).flatMap(dataIn);
  const changed = [...marked].filter(([text]) => !isKept(text)).flatMap(([, lines]) => lines);
  const isClear = changed.reduce((sum, { text }) => sum + text.split(LEFT_OUT).length - 1, 0) === loose.length;
  const restored = new Map(
    [...marked].filter(([text]) => isKept(text))
      .flatMap(([text, lines]) => lines.map((line, at) => [line, held.get(text)![at]] as const)),
  );
  return edited.map((line) => ({
    ...line,
    text: restored.get(line) ?? (isClear ? line.text.replaceAll(LEFT_OUT, () => loose.shift()!) : line.text),
  }));
}
