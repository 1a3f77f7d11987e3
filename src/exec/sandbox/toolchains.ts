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
const PATH_IN_COMMAND = /(?<![\w./}-])(~|\$HOME|\$\{HOME\})?\/[^\s'"`:;&|<>()]+/g;

/** Following the links on the PATH takes milliseconds, and gives the same for every command. */
const knownPrograms = new WeakMap<Site, Map<string, string[]>>();

export function toolchains(site: Site, env: Environment): string[] {
  const { home, account, config, data } = homesOf(env);
  const entriesOf = (name: string): string[] => env[name]?.split(":").filter(isAbsolute) ?? [];
  const known = knownPrograms.get(site) ?? knownPrograms.set(site, new Map()).get(site)!;
  if (!known.has(env.PATH)) known.set(env.PATH, programsInUse(site, entriesOf("PATH"), home));
  const inUse = known.get(env.PATH)!;
  const wanted = new Set([
    ...IN_HOME.map((name) => join(home, name)),
    ...IN_CONFIG.map((name) => join(config, name)),
    ...IN_DATA.map((name) => join(data, name)),
    ...VARIABLES.flatMap(entriesOf),
    ...inUse,
    ...[...inUse, ...entriesOf("VIRTUAL_ENV"), ...foldersIn(site.root)].flatMap(pythonBehind),
  ]);
  const tooWide = [home, account, config, data, join(home, ".local"), site.checkout, ...temporaryFolders(env)]
    .flatMap((path) => realOf(path) ?? []);
  return [...wanted].filter((path) => {
    const real = realOf(path);
    return real && !isWithin(site.root, path) && !tooWide.some((wide) => isWithin(real, wide));
  });
}

/** Those on the PATH or in the user's commands, with what they link to and the installations around them. */
function programsInUse({ root, commands }: Site, path: readonly string[], home: string): string[] {
  const named = commands.flatMap((command) => command.match(PATH_IN_COMMAND) ?? [])
    .map((file) => file.replace(/^[^/]+/, home)).filter((file) => !/^\/(dev|proc)\//.test(file) && existsSync(file));
  const linked = path.filter((folder) => !SYSTEM_PROGRAMS.test(folder) && !isWithin(root, folder))
    .flatMap((folder) => entriesIn(folder).filter(({ isSymlink }) => isSymlink).map(({ name }) => join(folder, name)))
    .filter((file) => !isWithin("/usr", file) || !realOf(file)?.startsWith("/usr/"));
  const stations = [...named, ...linked].flatMap((
    file,
  ) => [...linksTo(file).map((link) => link.path), realOf(file) ?? file]);
  const installations = [...new Set([...path, ...stations.map(dirname)])].flatMap((folder) =>
    installationOf(folder) ?? []
  );
  return [...new Set([...path, ...installations, ...named, ...linked])];
}

/** What a virtual environment was made from. A command may have written it, so it must lead to a Python to count. */
function pythonBehind(environment: string): string[] {
  const folder = /^home *= *(\/.*\/bin)\s*$/m.exec(textOf(join(environment, "pyvenv.cfg")))?.[1];
  const python = folder && entriesIn(folder).find(({ name }) => /^(python|pypy)[\d.]*$/.test(name))?.name;
  const real = python && realOf(join(folder, python));
  return real ? [folder, ...[folder, dirname(real)].flatMap((programs) => installationOf(programs) ?? [])] : [];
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
