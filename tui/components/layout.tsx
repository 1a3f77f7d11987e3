import { Box } from "ink";
import type { ReactElement } from "react";
import { dim, type Text } from "../../src/present/text.ts";
import { Line, widthOf, type Wrap } from "./line.tsx";

/** Words that wrap beside their lead. */
export function Hanging({ lead, wrap, children }: { lead: Text; wrap?: Wrap; children: Text }): ReactElement {
  return (
    <Box flexShrink={0}>
      <Line>{lead}</Line>
      <Line fill wrap={wrap}>{children}</Line>
    </Box>
  );
}

export function Lines(
  { lines, indent, wrap }: { lines: readonly Text[]; indent?: number; wrap?: Wrap },
): ReactElement {
  return <>{lines.map((line, i) => <Line key={i} paddingLeft={indent} wrap={wrap}>{line}</Line>)}</>;
}

/** Items side by side, as many to a row as fit. The gap before each row's first item lies outside, and is hidden. */
export function Flow({ items, gap, indent }: { items: readonly Text[]; gap: Text; indent: number }): ReactElement {
  return (
    <Box flexShrink={0} marginLeft={indent} flexDirection="column" overflowX="hidden">
      <Box flexWrap="wrap" marginLeft={-widthOf(gap)}>
        {items.map((item, i) => (
          <Box key={i}>
            <Line>{gap}</Line>
            <Line flexShrink={1}>{item}</Line>
          </Box>
        ))}
      </Box>
    </Box>
  );
}

/** What a model or a test wrote. */
export function Quoted({ lines, wrap = "truncate" }: { lines: readonly Text[]; wrap?: Wrap }): ReactElement {
  const leftEdge = { borderTop: false, borderRight: false, borderBottom: false, borderDimColor: true };
  return (
    <Box flexShrink={0} flexDirection="column" marginLeft={2} borderStyle="single" {...leftEdge}>
      <Lines lines={lines} indent={1} wrap={wrap} />
    </Box>
  );
}

/** The line under an input, which says what that is for. */
export function Rule({ columns, children }: { columns: number; children?: Text }): ReactElement {
  const words = children ? [dim("── "), children, " "] : "";
  return <Line wrap="truncate">{words}{dim("─".repeat(Math.max(0, columns - widthOf(words))))}</Line>;
}
