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
  /** Without an overlay, our own starts as a tree of links, if the project has one of these files. */
  readonly seed?: Seed & { readonly marks: RegExp };
  /** What it holds cannot be made again offline, so it is not replaced by an empty one. */
  readonly isPrecious?: boolean;
  /** Ours is kept for the next run, as nothing in it can go stale. */
  readonly lasts?: boolean;
}

/** Both match paths within the cache. */
export interface Seed {
  /** Folders that never change, and need only one link. */
  readonly whole?: RegExp;
  readonly skip?: RegExp;
}

const REMADE = "pip yarn composer ccache sccache zig node-gyp typescript pylint black golangci-lint staticcheck pnpm";
const PRECIOUS = "pypoetry pre-commit node ms-playwright puppeteer Cypress huggingface torch coursier";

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
  return [
    { name: "go-build", ...by("GOCACHE", join(native, "go-build")), lasts: true },
    {
      name: "go-modules",
      ...by("GOMODCACHE", join(goPath, "pkg/mod")),
      seed: { marks: /(^|\/)go\.mod$/, whole: /[^/]@v[^/]+$/, skip: /^cache\/vcs$/ },
    },
    { name: "go-sums", folder: join(goPath, "pkg/sumdb"), isPrecious: true },
    {
      name: "cargo",
      ...by("CARGO_HOME", join(home, ".cargo")),
      seed: {
        marks: /(^|\/)Cargo\.toml$/,
        whole: /^(bin|(registry\/src|git\/checkouts)\/[^/]+\/[^/]+)$/,
        skip: /^\.global-cache/,
      },
    },
    {
      name: "maven",
      folder: join(account, ".m2"),
      pointAt: (own) => ({
        MAVEN_USER_HOME: own,
        MAVEN_OPTS: `-Dmaven.repo.local=${own}/repository ${env.MAVEN_OPTS ?? ""}`.trim(),
      }),
      seed: { marks: /(^|\/)pom\.xml$/, whole: /^wrapper\/dists\/[^/]+$/ },
    },
    {
      name: "gradle",
      ...by("GRADLE_USER_HOME", join(account, ".gradle")),
      seed: {
        marks: /\.gradle(\.kts)?$/,
        whole: /^(wrapper\/dists(\/[^/]+){3}|jdks\/[^/]+|caches\/modules-2\/files-[^/]+(\/[^/]+){4})$/,
        skip:
          /^(?!(wrapper|jdks|init\.d|init\.gradle(\.kts)?|gradle\.properties|caches|caches\/modules-2)$|(wrapper|jdks|init\.d|caches\/modules-2)\/)|\.lock$/,
      },
    },
    {
      name: "uv",
      ...by("UV_CACHE_DIR", join(cache, "uv")),
      seed: {
        marks: /(^|\/)(uv\.lock|pyproject\.toml)$/,
        whole: /^archive-v\d+\/[^/]+$/,
        skip: /^(builds|environments|git)-v|\/src$/,
      },
    },
    { name: "npm", ...by("npm_config_cache", env.NPM_CONFIG_CACHE ?? join(home, ".npm")) },
    {
      name: "pnpm-store",
      folder: isMac ? join(home, "Library/pnpm/store") : join(env.PNPM_HOME ?? join(data, "pnpm"), "store"),
      isPrecious: true,
    },
    { name: "deno", ...by("DENO_DIR", join(native, "deno")), isPrecious: true },
    { name: "bun", ...by("BUN_INSTALL_CACHE_DIR", join(home, ".bun/install/cache")) },
    { name: "nuget", ...by("NUGET_PACKAGES", join(home, ".nuget/packages")), isPrecious: true },
    ...[".yarn/berry", ".ivy2", ".sbt", ".dotnet"].map((name) => ({
      name: name.replace(/\W/g, ""),
      folder: join(home, name),
      isPrecious: true,
    })),
    ...REMADE.split(" ").map((name) => ({ name, folder: join(cache, name) })),
    ...PRECIOUS.split(" ").map((name) => ({ name, folder: join(cache, name), isPrecious: true })),
  ];
}
