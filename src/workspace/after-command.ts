// A command may put a link or a program anywhere in a copy. These keep what it left from steering cra.
import { dirname, join } from "node:path";
import { isTrustedCache } from "./build-caches.ts";
import { ancestorsOf } from "./file-step.ts";
import { lstatOrUndefined, readTextIfFile } from "./inventory.ts";
import { namesIn } from "./leftovers.ts";
import { entriesOf, removeTree } from "./tree.ts";
import { pythonHookSource, replaceFolder } from "./relocate.ts";
import type { Workspace } from "./types.ts";

/** No reset comes between an agent's commands, and without the hook Python would import the checkout's code. */
export function mendPythonHook({ root, pythonHook }: Workspace, repo: string): void {
  if (!pythonHook) return;
  const file = join(pythonHook, "sitecustomize.py");
  makeFoldersOf(root, replaceFolder(file, root, "").slice(1));
  const source = pythonHookSource(repo, root);
  if (lstatOrUndefined(file)?.nlink === 1 && readTextIfFile(file) === source && namesIn(pythonHook).length === 1) {
    return;
  }
  // All of it, as Python would also load a compiled file from there.
  removeTree(pythonHook);
  Deno.mkdirSync(pythonHook);
  Deno.writeTextFileSync(file, source);
}

/** Removes the build output that a copy has kept from before `time`. Its next reset brings back what is the project's. */
export function dropEarlierBuilds(root: string, time: Date): void {
  const pending = [""];
  for (const folder of pending) {
    for (const { path, isDirectory } of entriesOf(root, folder)) {
      if (!isDirectory || path === ".git") continue;
      const isEarlier = (): boolean => (lstatOrUndefined(join(root, path))?.birthtime ?? 0) < time;
      if (isTrustedCache(join(root, path), false) && isEarlier()) removeTree(join(root, path));
      else pending.push(path);
    }
  }
}

/** Moves files out of a copy until the result is disposed of. Whatever is then in their place is lost. */
export function setAside(root: string, paths: readonly string[]): Disposable {
  const aside = join(dirname(dirname(root)), "aside");
  const isPlain = (path: string): boolean =>
    lstatOrUndefined(join(root, path)) !== undefined &&
    ancestorsOf(path).every((folder) => folder !== ".." && lstatOrUndefined(join(root, folder))?.isDirectory);
  using stack = new DisposableStack();
  if (paths.length > 0) Deno.mkdirSync(aside, { recursive: true });
  for (const [index, path] of paths.entries()) {
    if (!isPlain(path)) continue;
    const [own, there] = [join(root, path), join(aside, String(index))];
    removeTree(there);
    Deno.renameSync(own, there);
    stack.defer(() => {
      makeFoldersOf(root, path);
      removeTree(own);
      Deno.renameSync(there, own);
    });
  }
  return stack.move();
}

function makeFoldersOf(root: string, path: string): void {
  for (const folder of [root, ...ancestorsOf(path).reverse().map((name) => join(root, name))]) {
    const info = lstatOrUndefined(folder);
    if (!info?.isDirectory) {
      removeTree(folder);
      Deno.mkdirSync(folder);
    } else if (info.mode !== null && (info.mode & 0o700) !== 0o700) Deno.chmodSync(folder, info.mode | 0o700);
  }
}
