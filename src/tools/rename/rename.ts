import { Refusal } from "../../edits/refusal.ts";
import type { Answer, EditableSite, Tool } from "../tool.ts";

export const rename: Tool<EditableSite, { symbol: string; new_name: string; file_path?: string }> = {
  name: "Rename",
  description: "Rename a symbol everywhere.",
  parameters: {
    symbol: { type: "string" },
    new_name: { type: "string" },
    file_path: { type: "string", isOptional: true },
  },
  run(): Promise<Answer> {
    throw new Refusal("Rename is not available yet. Use Edit.");
  },
};
