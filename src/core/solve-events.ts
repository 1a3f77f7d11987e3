export type SolveEvent = { readonly type: "attempt.started"; readonly attempt: number; readonly max_attempts: number };
