import type { CommandList } from "./command.ts";

export const COMMANDS: CommandList = {
  demo: { summary: "Watch a small model fix a bug in a sample project", load: () => import("./commands/demo.ts") },
  init: { summary: "Save settings in .clean_room/config.toml", load: () => import("./commands/init.ts") },
  index: { summary: "Build or update the knowledge base", load: () => import("./commands/index.ts") },
  enrich: { summary: "Describe each file, from its code or by a model", load: () => import("./commands/enrich.ts") },
  retrieve: { summary: "Print the context for a task", load: () => import("./commands/retrieve.ts") },
  ask: { summary: "Answer a question about the code, with citations", load: () => import("./commands/ask.ts") },
  plan: { summary: "Break a task into steps that a quorum judges", load: () => import("./commands/plan.ts") },
  solve: { summary: "Make a change and prove it with your tests", load: () => import("./commands/solve.ts") },
  undo: { summary: "Reverse the last change that solve applied", load: () => import("./commands/undo.ts") },
  query: { summary: "Look up symbols, references and imports", load: () => import("./commands/query.ts") },
  runs: { summary: "List, export or archive past runs", load: () => import("./commands/runs.ts") },
  show: { summary: "Show a run's context, prompts, replies and tests", load: () => import("./commands/show.ts") },
  stats: { summary: "Sum up recoveries, tokens and cost", load: () => import("./commands/stats.ts") },
  doctor: { summary: "Check the set-up, and say how to mend it", load: () => import("./commands/doctor.ts") },
  completions: { summary: "Print completions for a shell", load: () => import("./commands/completions.ts") },
  backup: { summary: "Copy the databases, even while they are in use", load: () => import("./commands/backup.ts") },
};
