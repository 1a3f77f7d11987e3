// The terminal UI, as main.ts hands it to the command line. Nothing that it imports at once loads Ink.
import { isComplete } from "../src/app/first-run.ts";
import { openProject } from "../src/app/project.ts";
import type { ThreadOptions } from "../src/app/thread-requests.ts";
import { type ExitCode, InterruptedError } from "../src/core/errors.ts";
import type { Opening, TerminalUi } from "../src/present/screen.ts";
import { dim, dotted } from "../src/present/text.ts";
import { INVITATION, PROMPT, settingsInBrief, title, UNDER_TITLE } from "./heading.ts";
import type { Session } from "./session.tsx";
import { onTerminal } from "./terminal/start.ts";

export const terminalUi: TerminalUi = {
  async converse(opening: Opening & ThreadOptions): Promise<void> {
    await using project = await openProject(opening.repo ?? Deno.cwd(), { use_config: true });
    const config = await project.config() ?? {};
    const thread = project.thread(opening);
    // One that cannot be taken up is an error of the command line, before anything is drawn.
    const resumed = opening.continue || opening.resume !== undefined ? await thread.open() : undefined;
    const editor = [[UNDER_TITLE, dotted(...settingsInBrief(config))], "", [PROMPT, dim(INVITATION)]];
    const preview = ["", title(project.repo), ...isComplete(config) && !resumed ? editor : [""]];
    let session: Session | undefined;
    await onTerminal(opening.stdio.out, preview, () => import("./session.tsx"), ({ Session }, shown) => {
      session = new Session({ ...opening, ...shown, project }, thread);
      return session.run(config, resumed);
    }).catch((error) => {
      if (!(error instanceof InterruptedError) || session?.busy) throw error;
    }).finally(() => session?.[Symbol.asyncDispose]());
  },

  async watch(opening, requestFor): Promise<ExitCode> {
    await using project = await openProject(opening.repo ?? Deno.cwd(), { prepare: false });
    return await onTerminal(
      opening.stdio.out,
      ["", title(project.repo), ""],
      () => import("./one-shot.tsx"),
      ({ runOnce }, shown) => runOnce({ ...opening, ...shown, project }, requestFor),
    );
  },
};
