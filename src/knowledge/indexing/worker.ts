import { messageOf } from "../../core/errors.ts";
import { analyse, type Analysis, type AnalysisJob } from "./analyse.ts";

export type WorkerReply = { readonly analyses: Analysis[] } | { readonly failedJob: number; readonly message: string };

const scope = self as unknown as {
  onmessage: (event: MessageEvent<AnalysisJob[]>) => void;
  postMessage(reply: WorkerReply): void;
};

// Replies must leave in the order of their requests.
let previous: Promise<void> = Promise.resolve();

scope.onmessage = ({ data: jobs }): void => {
  previous = previous.then(async () => {
    const analyses: Analysis[] = [];
    try {
      for (const job of jobs) analyses.push(await analyse(job));
      scope.postMessage({ analyses });
    } catch (error) {
      scope.postMessage({ failedJob: analyses.length, message: messageOf(error) });
    }
  });
};
