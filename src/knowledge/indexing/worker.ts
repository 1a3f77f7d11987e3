import { messageOf } from "../../core/errors.ts";
import { Turns } from "../../core/turns.ts";
import { analyse, type Analysis, type AnalysisJob } from "./analyse.ts";

export type WorkerReply = { readonly analyses: Analysis[] } | { readonly failedJob: number; readonly message: string };

const scope = self as unknown as {
  onmessage: (event: MessageEvent<AnalysisJob[]>) => void;
  postMessage(reply: WorkerReply): void;
};

// Replies must leave in the order of their requests.
const turns = new Turns();

scope.onmessage = ({ data: jobs }): void => {
  turns.take(async () => {
    const analyses: Analysis[] = [];
    try {
      for (const job of jobs) analyses.push(await analyse(job));
      scope.postMessage({ analyses });
    } catch (error) {
      scope.postMessage({ failedJob: analyses.length, message: messageOf(error) });
    }
  });
};
