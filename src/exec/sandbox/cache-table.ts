// The toolchains' caches: where each lies, and how to point its tool at another folder.
import { isAbsolute, join } from "node:path";
import { textOf } from "./paths.ts";
import { homesOf } from "./places.ts";
import type { Environment } from "./types.ts";

export interface Cache {
  readonly name: string;
  readonly folder: string;
  /** Absent where it can only be read, or is found through XDG_CACHE_HOME. */
  readonly pointAt?: (own: string) => Environment;
  /** A project with such a file uses it. Only then is it worth an overlay or a seed. */
  readonly marks?: RegExp;
  /** Without an overlay, our own starts as a tree of links. */
  readonly seed?: Seed;
  /** What it holds cannot be made again offline, so it is not replaced by an empty one. */
  readonly isPrecious?: boolean;
  /** It holds the tool's settings too, so only a seeded one can take its place. */
  readonly holdsSettings?: boolean;
  /** Ours is kept for the next run, as nothing in it can go stale. */
  readonly lasts?: boolean;
}

/** Both match paths within the cache. */
export interface Seed {
  /** Folders that never change, and need only one link. */
  readonly whole?: RegExp;
  readonly skip?: RegExp;
}

const named = (names: string): RegExp => new RegExp(`(^|/)(${names.replaceAll(".", "\\.").replaceAll("*", "[^/]*")})$`);
const [GO, NODE, PNPM, YARN] = ["go.mod|*.go", "package.json", "pnpm-lock.yaml", "yarn.lock"].map(named);
const [DOTNET, SCALA] = ["*.csproj|*.fsproj", "*.sbt"].map(named);
const REMADE = "pip composer ccache sccache zig node-gyp typescript pylint black golangci-lint staticcheck";
const ONLY_READ = "pre-commit ms-playwright puppeteer Cypress huggingface torch";

export function cachesOf(given: Environment): Cache[] {
  const { home, account, cache, config, data } = homesOf(given);
  const isMac = Deno.build.os === "darwin";
  const [native, settings] = isMac
    ? ["Caches", "Application Support"].map((name) => join(home, "Library", name))
    : [cache, config];
  const saved = Array.from(
    textOf(join(settings, "go/env")).matchAll(/^(GO\w+)=(.*)$/gm),
    ([, name, value]) => [name, value],
  );
  const env: Environment = { ...Object.fromEntries(saved), ...given };
  const by = (variable: string, usual: string): Pick<Cache, "folder" | "pointAt"> => ({
    folder: isAbsolute(env[variable] ?? "") ? env[variable] : usual,
    pointAt: (own) => ({ [variable]: own }),
  });
  const goPath = env.GOPATH?.split(":")[0] || join(home, "go");
  const precious = (name: string, folder: string, marks?: RegExp): Cache => ({ name, folder, marks, isPrecious: true });
  return [
    { name: "go-build", ...by("GOCACHE", join(native, "go-build")), marks: GO, lasts: true },
    {
      name: "go-modules",
      ...by("GOMODCACHE", join(goPath, "pkg/mod")),
      marks: GO,
      seed: { whole: /[^/]@v[^/]+$/, skip: /^cache\/vcs$/ },
    },
    precious("go-sums", join(goPath, "pkg/sumdb"), GO),
    {
      name: "cargo",
      ...by("CARGO_HOME", join(home, ".cargo")),
      marks: named("Cargo.toml"),
      holdsSettings: true,
      seed: { whole: /^(bin|(registry\/src|git\/checkouts)\/[^/]+\/[^/]+)$/, skip: /^\.global-cache/ },
    },
    {
      name: "maven",
      folder: join(account, ".m2"),
      pointAt: (own) => ({
        MAVEN_USER_HOME: own,
        MAVEN_OPTS: `-Dmaven.repo.local=${own}/repository ${env.MAVEN_OPTS ?? ""}`.trim(),
      }),
      marks: named("pom.xml"),
      holdsSettings: true,
      seed: { whole: /^wrapper\/dists\/[^/]+$/ },
    },
    {
      name: "gradle",
      ...by("GRADLE_USER_HOME", join(account, ".gradle")),
      marks: named("*.gradle|*.gradle.kts"),
      holdsSettings: true,
      seed: {
        whole: /^(wrapper\/dists(\/[^/]+){3}|jdks\/[^/]+|caches\/modules-2\/files-[^/]+(\/[^/]+){4})$/,
        skip: /^(daemon|native|workers|\.tmp)$|^caches\/(?!modules-2)|\.lock$/,
      },
    },
    {
      name: "uv",
      ...by("UV_CACHE_DIR", join(cache, "uv")),
      marks: named("uv.lock|uv.toml"),
      seed: { whole: /^archive-v\d+\/[^/]+$/, skip: /^(builds|environments|git)-v|\/src$/ },
    },
    { name: "npm", ...by("npm_config_cache", env.NPM_CONFIG_CACHE ?? join(home, ".npm")), marks: NODE },
    { name: "pnpm", folder: join(cache, "pnpm"), marks: PNPM },
    precious("pnpm-store", join(env.PNPM_HOME ?? join(isMac ? join(home, "Library") : data, "pnpm"), "store"), PNPM),
    { name: "yarn", folder: join(cache, "yarn"), marks: YARN },
    precious("yarn-berry", join(home, ".yarn/berry"), YARN),
    precious("corepack", join(cache, "node"), named("pnpm-lock.yaml|yarn.lock")),
    // Deno does without writing to it, and an overlay would copy its large databases.
    { name: "deno", ...by("DENO_DIR", join(native, "deno")), isPrecious: true },
    { name: "bun", ...by("BUN_INSTALL_CACHE_DIR", join(home, ".bun/install/cache")), marks: named("bun.lock*") },
    { name: "nuget", ...by("NUGET_PACKAGES", join(home, ".nuget/packages")), marks: DOTNET, isPrecious: true },
    precious("dotnet", join(home, ".dotnet"), DOTNET),
    precious("poetry", join(cache, "pypoetry"), named("poetry.lock")),
    precious("ivy", join(account, ".ivy2"), SCALA),
    precious("sbt", join(account, ".sbt"), SCALA),
    precious("coursier", join(cache, "coursier"), SCALA),
    ...REMADE.split(" ").map((name) => ({ name, folder: join(cache, name) })),
    ...ONLY_READ.split(" ").map((name) => precious(name, join(cache, name))),
  ];
}
