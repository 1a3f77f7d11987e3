import { delimiter, join } from "node:path";
import { lstatOrUndefined } from "../workspace/inventory.ts";
import { isInside, replaceFolder } from "../workspace/relocate.ts";
import type { Workspace } from "../workspace/types.ts";
import { isKeyVariable } from "./secrets.ts";

// These would send git or a nested runner's results back to whatever started us.
const INHERITED_CONTEXT = /^(GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR)|NODE_TEST_CONTEXT|OLDPWD)$/;

/** The user's environment without keys, and with each path into the checkout pointed at the workspace. */
export function commandEnvironment(
  repo: string,
  workspace: Workspace,
  given: Readonly<Record<string, string>>,
): Record<string, string> {
  const { root, pythonHook } = workspace;
  const move = (entry: string): string => {
    const moved = replaceFolder(entry, repo, root);
    // A tool in an ignored folder that was not copied is still needed where it is.
    return isInside(repo, entry) && lstatOrUndefined(entry) && !lstatOrUndefined(moved) ? entry : moved;
  };
  const env: Record<string, string> = {};
  for (const [name, value] of Object.entries(given)) {
    if (!isKeyVariable(name) && !INHERITED_CONTEXT.test(name)) {
      env[name] = value.split(delimiter).map(move).join(delimiter);
    }
  }
  if (pythonHook) env.PYTHONPATH = [pythonHook, env.PYTHONPATH].filter(Boolean).join(delimiter);
  // In a target folder shared with the checkout, Cargo would take our build for the user's.
  if (root !== repo && env.CARGO_TARGET_DIR) env.CARGO_TARGET_DIR = join(root, "target");
  return { ...env, CI: "true", PWD: root, CRA_WORKSPACE: root };
}
