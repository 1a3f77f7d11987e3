import { Box } from "ink";
import type { ReactElement } from "react";
import { bold, cyan, dim, green } from "../../src/present/text.ts";
import { Line } from "../components/line.tsx";
import { List, listKeys } from "../components/list.tsx";
import { Panel } from "../components/panel.tsx";
import { TextInput } from "../components/text-input.tsx";
import { bind, type Binding } from "../hooks/keys.ts";
import { useOwnStore } from "../hooks/store.ts";
import type { Match, Names } from "../names.ts";
import { bufferOf, editingKeys, inserted, type TextBuffer, textOf } from "../text-buffer.ts";

interface FilePickerProps {
  readonly title: string;
  readonly names: Names;
  /** Offered until something is typed. */
  readonly likely: readonly string[];
  /** Gets no file for Esc. */
  onAnswer(paths: readonly string[]): void;
}

const MAX_MATCHES = 50;
const MAX_ROWS = 12;

export function FilePicker({ title, names, likely, onAnswer }: FilePickerProps): ReactElement {
  const [{ query, index, marked }, store] = useOwnStore({ query: bufferOf(), index: 0, marked: new Set<string>() });
  const edit = (query: TextBuffer): void => store.update({ query, index: 0 });
  const matches = (): Match[] => {
    const typed = textOf(store.get().query);
    if (typed || likely.length === 0) return names.search(typed, "files", MAX_MATCHES);
    return likely.map((text) => ({ text, marked: text }));
  };
  const keys = (): Binding[] => {
    const { query, index, marked } = store.get();
    const selected = new Set(matches().slice(index, index + 1).map(({ text }) => text));
    const chosen = marked.size > 0 ? marked : selected;
    return [
      ...listKeys(store, matches().length),
      bind("tab", () => store.update({ marked: marked.symmetricDifference(selected) }), "mark several"),
      bind("enter", () => chosen.size > 0 && onAnswer([...chosen]), "choose"),
      bind("esc", () => onAnswer([]), "back"),
      ...editingKeys(query, edit),
    ];
  };
  return (
    <Panel keys={keys} onText={(text) => edit(inserted(store.get().query, text.replaceAll("\n", "")))}>
      <Line>{bold(title)}{dim(marked.size > 0 ? `  ${marked.size} marked` : "")}</Line>
      <Box flexDirection="column" flexShrink={0} maxHeight={1}>
        <TextInput buffer={query} lead={dim("/ ")} placeholder="type to search every file" />
      </Box>
      <List items={matches()} index={index} maxRows={MAX_ROWS}>
        {(match, selected) => (
          <>
            {marked.has(match.text) && <Line width={2}>{green("✓")}</Line>}
            <Line fill wrap="truncate-start">{selected ? cyan(match.marked) : match.marked}</Line>
          </>
        )}
      </List>
      {matches().length === 0 && <Line paddingLeft={2}>{dim("No indexed file matches.")}</Line>}
      <Line />
    </Panel>
  );
}
