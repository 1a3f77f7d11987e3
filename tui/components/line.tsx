// The only way for text to reach Ink, which would pass on the colours and links in what a file, a test or a model wrote.
import { Box, type BoxProps, Text as InkText, type TextProps, Transform } from "ink";
import { type FunctionComponent, memo, type ReactElement, type ReactNode } from "react";
import stringWidth from "string-width";
import { printable, render, type Style, type Text } from "../../src/present/text.ts";

/** Prose breaks between words, and code at the edge. The others keep to one row, and mark what they cut. */
export type Wrap = "prose" | "hard" | "truncate" | "truncate-start";

interface LineProps extends BoxProps {
  readonly children?: Text;
  readonly wrap?: Wrap;
  /** Takes what the others in its row leave. */
  readonly fill?: boolean;
}

/** Ink measures a text again whenever it is rendered, and from one frame to the next most lines are the same. */
export const Line: FunctionComponent<LineProps> = memo(FreshLine, (a, b) => JSON.stringify(a) === JSON.stringify(b));

function FreshLine({ children = "", wrap = "prose", fill = false, ...box }: LineProps): ReactElement {
  const text = spans(children, wrap.startsWith("truncate"));
  return (
    <Box flexShrink={0} minHeight={1} {...fill && { flexGrow: 1, flexBasis: 0 }} {...box}>
      {wrap === "prose" ? <Transform transform={flushLeft}>{text}</Transform> : <InkText wrap={wrap}>{text}</InkText>}
    </Box>
  );
}

export function harmless(text: string): string {
  return printable(text).replaceAll("\t", "    ");
}

/** In terminal cells. */
export function widthOf(words: Text): number {
  return stringWidth(harmless(render(words, false)));
}

/** Colours are those of the terminal's own palette, which its theme fits to a light or a dark background. */
const LOOKS: Readonly<Partial<Record<Style, TextProps>>> = {
  bold: { bold: true },
  dim: { dimColor: true },
  inverse: { inverse: true },
};

function spans(words: Text, inOneRow: boolean, key?: number): ReactNode {
  if (typeof words === "string") return inOneRow ? harmless(words).replaceAll("\n", " ") : harmless(words);
  if (!("style" in words)) return words.map((part, i) => spans(part, inOneRow, i));
  return <InkText key={key} {...LOOKS[words.style] ?? { color: words.style }}>{spans(words.text, inOneRow)}</InkText>;
}

/** After a row that is exactly full, Ink starts the next with the space between the two. */
function flushLeft(row: string, index: number): string {
  // deno-lint-ignore no-control-regex
  return index === 0 ? row : row.replace(/^((?:\x1b\[\d+m)*) (?! )/, "$1");
}
