import { posix } from "node:path";
import type { TaskAnalysis } from "./analyse.ts";
import { orderOf } from "./intent.ts";

const FILE_NAME = /[\w-]+(?:\.\w+)*/g;

/** Those of `paths` that the task names as people do: `cargo.toml`, `AUTHORS`, or "the license file". */
export function looselyNamed(task: TaskAnalysis, paths: readonly string[]): string[] {
  const text = orderOf(task);
  const words = text.match(FILE_NAME) ?? [];
  const withExtension = new Set(words.filter((word) => word.includes(".")).map((word) => word.toLowerCase()));
  const bare = new Set([
    ...words.filter((word) => /^[A-Z][A-Z_-]{3,}$/.test(word)),
    ...text.match(/(?<=\bthe )[\w-]+(?= file\b)/gi) ?? [],
  ].map((word) => word.toLowerCase()));
  return paths.filter((path) => {
    const { base, name } = posix.parse(path.toLowerCase());
    return withExtension.has(base) || bare.has(name);
  });
}
