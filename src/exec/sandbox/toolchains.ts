// What the strict policy lets a command read beside the system: the usual homes of toolchains, and those in use.
import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { entriesIn, infoOf, isWithin, linksTo, realOf, textOf } from "./paths.ts";
import { homesOf, temporaryFolders } from "./places.ts";
import type { Environment, Site } from "./types.ts";

const list = (text: string): string[] => text.trim().split(/\s+/);

const IN_HOME = list(`
  .pyenv .python-version .virtualenvs .conda .condarc .pip .rye .pixi miniconda3 anaconda3 miniforge3 micromamba
  .nvm .nodenv .volta .fnm .deno .bun .npmrc .yarn .yarnrc .yarnrc.yml .rustup .cargo sdk .goenv .sdkman .jenv .jdks
  .rbenv .rvm .rubies .gem .bundle .asdf .tool-versions .dotnet .ghcup .opam .local/bin .local/lib .local/pipx
  Library/Python Library/Java`);
const IN_CONFIG = list("go/env pip uv pypoetry pnpm mise git/ignore git/attributes");
const IN_DATA = list("uv mise pnpm fnm pipx pypoetry virtualenvs hatch pdm gem mamba");
const VARIABLES = list(`
  VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYTHONHOME PYTHONPATH UV_PYTHON_INSTALL_DIR UV_PROJECT_ENVIRONMENT NVM_DIR
  NODE_PATH VOLTA_HOME PNPM_HOME RUSTUP_HOME GOROOT JAVA_HOME MAVEN_HOME M2_HOME GRADLE_HOME CLASSPATH ANDROID_HOME
  GEM_HOME GEM_PATH RBENV_ROOT ASDF_DATA_DIR MISE_DATA_DIR DOTNET_ROOT LD_LIBRARY_PATH LIBRARY_PATH CPATH
  PKG_CONFIG_PATH SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE`);
/** Their many links lead nowhere but into the system. */
const SYSTEM_PROGRAMS = /^(\/usr)?\/s?bin$|^\/(nix|snap|opt\/homebrew)\//;
const SIGNS_OF_PREFIX = ["lib", "libexec", "pyvenv.cfg"];

export function toolchains({ root, checkout, commands }: Site, env: Environment): string[] {
  const { home, account, config, data } = homesOf(env);
  const entriesOf = (name: string): string[] => env[name]?.split(":").filter(isAbsolute) ?? [];
  const tooWide = [home, account, config, data, join(home, ".local"), checkout, ...temporaryFolders(env)]
    .flatMap((path) => realOf(path) ?? []);
  const isNarrow = (path: string): boolean => !tooWide.some((wide) => isWithin(realOf(path) ?? path, wide));

  const named = commands.flatMap((command) =>
    command.match(/(?<![\w./}-])(~|\$HOME|\$\{HOME\})?\/[^\s'"`:;&|<>()]+/g) ?? []
  )
    .map((path) => path.replace(/^[^/]+/, home)).filter((path) => !/^\/(dev|proc)\//.test(path) && existsSync(path));
  const linked = entriesOf("PATH").filter((folder) => !SYSTEM_PROGRAMS.test(folder) && !isWithin(root, folder))
    .flatMap((folder) => entriesIn(folder).filter(({ isSymlink }) => isSymlink).map(({ name }) => join(folder, name)));
  const programs = [...named, ...linked].flatMap((path) =>
    [...linksTo(path).map((link) => link.path), realOf(path) ?? []].flat()
  );
  const inUse = [...entriesOf("PATH"), ...new Set(programs.map(dirname))].flatMap((folder) =>
    installationOf(folder) ?? []
  );
  const environments = [...inUse, ...entriesOf("VIRTUAL_ENV"), ...foldersIn(root)];
  const bases = environments.flatMap((folder) => /^home *= *(\/.*)$/m.exec(settingsOf(folder))?.[1].trim() ?? []);
  return [
    ...IN_HOME.map((name) => join(home, name)),
    ...IN_CONFIG.map((name) => join(config, name)),
    ...IN_DATA.map((name) => join(data, name)),
    ...entriesOf("PATH"),
    ...VARIABLES.flatMap(entriesOf),
    ...named,
    ...linked,
    ...inUse,
    ...bases.flatMap((folder) => [folder, installationOf(folder) ?? folder]),
  ].filter((path) => !isWithin(root, path) && existsSync(path) && isNarrow(path));

  /** One in the workspace may have been written by a command, so it must lead to a Python to count. */
  function settingsOf(environment: string): string {
    const text = textOf(join(environment, "pyvenv.cfg"));
    const base = /^home *= *(\/.*)$/m.exec(text)?.[1].trim();
    const isPython = base && /^(bin|Scripts)$/.test(basename(base)) &&
      entriesIn(base).some(({ name }) => /^(python|pypy)[\d.]*$/.test(name));
    return isPython ? text : "";
  }
}

function foldersIn(root: string): string[] {
  return entriesIn(root).filter(({ isDirectory }) => isDirectory).map(({ name }) => join(root, name));
}

/** The folder in which the programs of `folder` find their libraries. */
function installationOf(folder: string): string | undefined {
  const packages = /^.*?\/node_modules(?=\/|$)/.exec(folder)?.[0];
  if (packages) return packages;
  const prefix = dirname(folder);
  const isPrefix = /^(s?bin|shims)$/.test(basename(folder)) &&
    SIGNS_OF_PREFIX.some((sign) => infoOf(join(prefix, sign)));
  return isPrefix ? prefix : undefined;
}
