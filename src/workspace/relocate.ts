// Installers write the checkout's absolute path into what they install. These point such paths at the copy.
import { Buffer } from "node:buffer";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { escapeRegExp } from "../core/text.ts";

const INSTALLED_PATHS =
  /\.(pth|egg-link)$|(^|\/)(pyvenv\.cfg|direct_url\.json|__editable__[^/]*\.py|_editable_impl[^/]*\.py)$/;
const LAUNCHER = /(^|\/)(\.?bin|Scripts)\/[^/]+$/;
const MAX_REWRITTEN_BYTES = 1_000_000;

/** Replaces a folder wherever `text` names it or something in it, but not `/a/bc` for `/a/b`. */
export function replaceFolder(text: string, from: string, to: string): string {
  if (!text.includes(from)) return text;
  return text.replace(new RegExp(`(?<![\\w.-])${escapeRegExp(from)}(?![\\w.+@~-])`, "g"), () => to);
}

/** Rewrites a copied dependency's file, if it is of a kind that names folders. */
export function relocateFile(repo: string, root: string, path: string, size: number): void {
  if (size > MAX_REWRITTEN_BYTES || !(INSTALLED_PATHS.test(path) || LAUNCHER.test(path))) return;
  const bytewise = (content: Uint8Array | string): string => Buffer.from(content).toString("latin1");
  const text = bytewise(Deno.readFileSync(join(root, path)));
  const moved = replaceFolder(text, bytewise(repo), bytewise(root));
  if (moved !== text && !text.includes("\0")) Deno.writeFileSync(join(root, path), Buffer.from(moved, "latin1"));
}

/** What the copy of a link points at: into the copy where the original points into the checkout. */
export function relocateLink(repo: string, root: string, path: string): string {
  const target = Deno.readLinkSync(join(repo, path));
  const absolute = resolve(repo, dirname(path), target);
  if (!isInside(repo, absolute)) return absolute;
  const climbsOut = join(dirname(path), target).startsWith("../");
  return isAbsolute(target) || climbsOut ? join(root, relative(repo, absolute)) : target;
}

export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** A `sitecustomize.py` that does the same for an environment outside the checkout, which is not ours to change. */
export function pythonHookSource(repo: string, root: string): string {
  return `import os
import sys


def _point_at_copy(checkout=${JSON.stringify(repo)}, copy=${JSON.stringify(root)}):
    def move(value):
        if isinstance(value, list):
            return [move(item) for item in value]
        real = os.path.realpath(value) if isinstance(value, str) and os.path.isabs(value) else ""
        if real != checkout and not real.startswith(checkout + os.sep):
            return value
        moved = copy + real[len(checkout):]
        # An environment that was left out of the copy is still needed where it is.
        return value if os.path.exists(real) and not os.path.exists(moved) else moved

    sys.path[:] = move(sys.path)
    tables = [getattr(finder, "_redirections", None) for finder in sys.meta_path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            tables += [getattr(module, "MAPPING", None), getattr(module, "NAMESPACES", None)]
    for table in filter(None, tables):
        table.update({name: move(value) for name, value in table.items()})


def _run_hidden_sitecustomize():
    here = os.path.dirname(__file__)
    sys.path[:] = [entry for entry in sys.path if entry != here]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError:
        sys.modules[__name__] = ours


_point_at_copy()
_run_hidden_sitecustomize()
`;
}

/** A line of output with its paths into `root` made relative. */
export function relativeTo(root: string, line: string): string {
  if (!line.includes(root)) return line;
  return replaceFolder(line.replaceAll(`file://${root}/`, "").replaceAll(`${root}/`, ""), root, ".");
}
