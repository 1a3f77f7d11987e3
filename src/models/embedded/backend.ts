import { GenerationError } from "../../core/errors.ts";
import type { Backend, OpenOptions } from "../backend.ts";

export function openEmbedded({ settings }: OpenOptions): Promise<Backend> {
  throw new GenerationError(`This version cannot run ${settings.name}: it has no embedded engine.`);
}
