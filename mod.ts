// The library. docs/library.md describes it, and every export here is kept for good.
export { openProject } from "./src/app/project.ts";
export { CraError } from "./src/core/errors.ts";

export type { AskResult } from "./src/answer/types.ts";
export type { AskUser, CallOptions } from "./src/app/call.ts";
export type { Project } from "./src/app/project.ts";
export type {
  EnrichRequest,
  PlanRequest,
  ProjectSettings,
  QueryRequest,
  RetrieveRequest,
  SolveRequest,
} from "./src/app/requests.ts";
export type { AskRequest, ThreadOptions } from "./src/app/thread-requests.ts";
export type { Thread } from "./src/app/thread.ts";
export type { EnrichResult } from "./src/app/use-cases/enrich.ts";
export type { ListedRun } from "./src/app/use-cases/history.ts";
export type { IndexResult } from "./src/app/use-cases/index.ts";
export type { QueryResult } from "./src/app/use-cases/query.ts";
export type { RetrieveResult } from "./src/app/use-cases/retrieve.ts";
export type { UndoResult } from "./src/app/use-cases/undo.ts";
export type { CraEvent } from "./src/core/events.ts";
export type { PlanResult } from "./src/planning/types.ts";
export type { SolveResult } from "./src/solve/types.ts";
export type { ListedThread } from "./src/threads/types.ts";
