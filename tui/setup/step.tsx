// What the steps of the set-up share.
import type { ReactElement } from "react";
import type { Settings } from "../../src/config/settings.ts";
import { Line } from "../components/line.tsx";
import { Panel } from "../components/panel.tsx";
import { spinner } from "../components/row.tsx";
import { useNow } from "../hooks/room.ts";
import type { Asking } from "../panels/ask.tsx";
import { bold } from "../words.ts";

export interface Setup extends Asking {
  readonly repo: string;
  /** What the config holds. */
  readonly config: Settings;
  /** Where to look for model servers. */
  readonly addresses: readonly string[];
}

export interface Chosen {
  readonly settings: Settings;
  /** Running without tests is for one session, and never saved. */
  readonly noTest: boolean;
  readonly saves?: boolean;
}

export interface Draft extends Chosen {
  /** The most that the chosen model holds, if its server tells. */
  readonly window?: number;
}

export async function waiting<T>({ display }: Setup, what: string, work: Promise<T>): Promise<T> {
  using _live = display.follow(<Waiting what={what} />);
  return await work;
}

function Waiting({ what }: { what: string }): ReactElement {
  return (
    <Panel>
      <Line>{spinner(useNow())} {bold(what)}</Line>
    </Panel>
  );
}
