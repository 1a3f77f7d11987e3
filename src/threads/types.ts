// What a thread keeps. It is stored as it stands here, so keys are snake_case and never renamed.
import type { Place } from "../context/conversation.ts";
import type { TurnKind } from "../core/thread-events.ts";

/** A digest of the file before and after the turn; null where it did not exist. */
export type FileStates = Readonly<Record<string, readonly [before: string | null, after: string | null]>>;

export interface Asked {
  readonly task_id: string;
  readonly kind: TurnKind;
  readonly text: string;
  /** An ISO time. */
  readonly at: string;
}

export interface Ended {
  /** The result's status, or the kind of error that ended the turn. */
  readonly status: string;
  /** The answer, or what the run and the model said of the change. */
  readonly reply: string;
  /** What the user added on the way: answers, remarks and corrections. */
  readonly remarks?: readonly string[];
  readonly applied?: boolean;
  /** Its start, if it is long. */
  readonly patch?: string;
  readonly patch_path?: string | null;
  readonly files?: FileStates;
  readonly places?: readonly Place[];
}

export interface Turn extends Asked {
  /** Absent while it runs, and for good if it was killed. */
  readonly ended?: Ended;
  readonly undone?: boolean;
}

export interface ListedThread {
  readonly thread_id: string;
  readonly turns: readonly Turn[];
}
