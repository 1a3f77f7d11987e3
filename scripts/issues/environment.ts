// A virtual environment per project and era. An era lasts while the project's manifests stay as they are.
import { delimiter, join } from "node:path";
import { UsageError } from "../../src/core/errors.ts";
import { exists, ifExists } from "../../src/core/files.ts";
import { shellQuote } from "../../src/exec/executor.ts";
import { git } from "../../src/git/run.ts";
import { shell } from "../solve/tasks.ts";
import { MANIFESTS, type Recipe } from "./recipes.ts";

export interface Tools {
  /** A version or a path, as uv takes them. */
  readonly python?: string;
  readonly uv: string;
  /** Set where the user supplies an environment, and none is made. */
  readonly environment?: string;
}

export type Variables = Readonly<Record<string, string>>;

/** One era's packages cannot be installed; other tasks may still run. */
export class InstallError extends UsageError {}

const INSTALL_SECONDS = 900;
const OLDEST_MINOR = 9;
const WEEK_SECONDS = 7 * 24 * 3_600;

/** The variables that activate it. The project itself is not installed in it. */
export async function prepareEnvironment(
  checkout: string,
  recipe: Recipe,
  tools: Tools,
  home: string,
): Promise<Variables> {
  if (tools.environment) return activating(tools.environment);
  const changed = await git(checkout, ["log", "-1", "--first-parent", "--format=%ct", "--", ...MANIFESTS]);
  const time = Number(changed.trim() || await git(checkout, ["log", "-1", "--format=%ct"]));
  // A requirement is often raised just before the release that meets it.
  const date = new Date((time + WEEK_SECONDS) * 1_000).toISOString().slice(0, 10);
  const folder = join(home, `${date}-${time}`);
  if (await exists(join(folder, "complete"))) return activating(folder);

  const uv = async (...words: string[]): Promise<void> => {
    // A project that takes its version from git finds no tag here.
    const variables = { SETUPTOOLS_SCM_PRETEND_VERSION: "0" };
    const command = `${tools.uv} --no-config ${words.map(shellQuote).join(" ")}`;
    const { code, output } = await shell(command, checkout, INSTALL_SECONDS, variables);
    if (code === 0) return;
    const message = `Could not make ${folder}:\n${output.trim().slice(-1_500)}`;
    if (words[0] === "pip") throw new InstallError(message, { hint: "Try another --python, or give --environment." });
    throw new UsageError(message, {
      hint: "Install uv or name it with --uv, and put that Python on PATH or name another with --python.",
    });
  };
  const python = tools.python ?? await pythonFor(checkout);
  await uv("venv", "--clear", "--no-project", "--no-python-downloads", "--python", python, folder);
  const manifest = await manifestOf(checkout, recipe);
  const own = manifest ? ["-r", manifest, ...recipe.extra ? ["--extra", recipe.extra] : []] : [];
  await uv("pip", "install", "--python", folder, "--exclude-newer", date, ...own, ...recipe.packages);
  await Deno.writeTextFile(join(folder, "complete"), "");
  return activating(folder);
}

/** The oldest that the project allows, since a later Python breaks old code. */
async function pythonFor(checkout: string): Promise<string> {
  const texts = await Promise.all(MANIFESTS.map((name) => ifExists(Deno.readTextFile(join(checkout, name)))));
  const minor = /(?:python_requires|requires-python)\s*=\s*["']?>=\s*3\.(\d+)/.exec(texts.join("\n"))?.[1];
  return `3.${Math.max(OLDEST_MINOR, Number(minor ?? 0))}`;
}

async function manifestOf(checkout: string, { requirements }: Recipe): Promise<string | undefined> {
  for (const name of requirements) {
    const text = await ifExists(Deno.readTextFile(join(checkout, name)));
    if (text && /^\[project\]|install_requires/m.test(text)) return name;
  }
}

function activating(folder: string): Variables {
  return {
    PATH: [join(folder, "bin"), Deno.env.get("PATH")].join(delimiter),
    VIRTUAL_ENV: folder,
    PYTHONDONTWRITEBYTECODE: "",
  };
}
