// The two policies, as what a command may read and write.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { SandboxLimits } from "../../core/sandbox-report.ts";
import { provideCacheHome, provideCaches } from "./caches.ts";
import { destinationOf, entriesIn, isUnder, isWithin, realOf } from "./paths.ts";
import { devices, homesOf, keyHomes, SHARED_MEMORY, systemFolders, temporaryFolders } from "./places.ts";
import { Rules } from "./rules.ts";
import { made, TEMPORARY } from "./scratch.ts";
import { toolchains } from "./toolchains.ts";
import type { Environment, Grants, Layout, Mechanism, Site } from "./types.ts";

export interface LayoutRequest {
  readonly site: Site;
  readonly env: Environment;
  readonly isStrict: boolean;
  readonly hasNetwork: boolean;
  readonly isForWrapper: boolean;
  readonly grants: Grants;
  readonly limits: SandboxLimits;
}

/** With these a tool makes do with its cache, or fails at once, where it would try the network for minutes. */
const OFFLINE = { UV_OFFLINE: "1", CARGO_NET_OFFLINE: "true", npm_config_offline: "true", PIP_RETRIES: "0" };
const GIT_SETTINGS = "[user]\n\tname = cra\n\temail = cra@localhost\n[safe]\n\tdirectory = *\n";
const PYTHON_PROJECT = /(^|\/)(pyproject\.toml|setup\.py|setup\.cfg)$/;

/** Makes the private folders that it names. `work` is for files that last only as long as the command. */
export function layOut(request: LayoutRequest, { hasMounts, hasOverlays }: Mechanism, work: string): Layout {
  const { site, env, isStrict, hasNetwork, grants } = request;
  const { root, checkout, scratch } = site;
  const guarded = site.guarded.flatMap((path) => realOf(path) ?? [])
    .filter((path) => grants.without !== "guard" || isWithin(path, scratch));
  const keys = keyHomes(env).flatMap((path) => realOf(path) ?? []).filter((path) =>
    !isWithin(path, root) && !isWithin(root, path) && ![...grants.read, ...grants.write].includes(path)
  );
  const caches = provideCaches({
    site,
    env,
    keys,
    work: hasOverlays ? work : undefined,
    writable: [root, ...grants.write],
  });
  const temporary = made(join(scratch, TEMPORARY));

  const rules = new Rules();
  if (isStrict) startStrict(rules, request, hasMounts ? temporary : undefined);
  else startAuto(rules, request);
  rules.set("hidden", ["/dev"]);
  rules.set("write", devices(isStrict));
  // Python's multiprocessing keeps its locks there, and only a mount can give it one of its own.
  if (isStrict && !hasMounts) rules.set("write", [SHARED_MEMORY]);
  rules.reveal(caches.read);
  for (const { path, overlay } of caches.overlays) rules.set("write", [path], { overlay });
  rules.set("read", grants.read.filter((path) => rules.at(path)?.access !== "write" || rules.at(path)?.isPrivate), {
    isGranted: true,
  });
  rules.set("write", grants.write, { isGranted: true });
  if (grants.write.includes("/")) rules.set("read", ["/sys", "/proc"]);
  rules.hide(keys, { isKey: true });
  if (root === checkout) rules.set("write", [root]);
  rules.guard(guarded);
  if (root !== checkout) rules.set("write", [root]);
  if (grants.aliasesCheckout && hasMounts) rules.set("write", [checkout], { source: root });
  rules.set("read", site.borrowed.filter((path) => rules.at(path)?.access === "hidden" || rules.at(path)?.source));

  const isShown = (real: string): boolean =>
    rules.at(real)?.access !== "hidden" && !rules.at(real)?.isPrivate && !caches.replaced.includes(real) &&
    !guarded.includes(real);
  const usersCaches = destinationOf(homesOf(env).cache);
  const cacheHome = [root, ...grants.write].some((path) => isWithin(path, usersCaches)) ? undefined : provideCacheHome(
    join(scratch, `${isStrict ? "strict" : "auto"}-cache${hasOverlays ? "" : "-plain"}`),
    env,
    isShown,
  );
  rules.set("write", [temporary, ...caches.write, ...cacheHome ? [cacheHome] : []]);
  const variables = {
    ...hasNetwork ? {} : OFFLINE,
    ...caches.variables,
    ...cacheHome && { XDG_CACHE_HOME: cacheHome },
    ...temporaryVariables(rules, request, hasMounts, temporary),
    ...isStrict && { GIT_CONFIG_GLOBAL: gitSettings(rules, scratch) },
    // Gradle would hand the build to a daemon of the user's, which runs outside.
    GRADLE_OPTS: `${env.GRADLE_OPTS ?? ""} "-Dorg.gradle.daemon.registry.base=${temporary}/gradle"`.trim(),
  };
  const [stage, replacedCaches] = [made(join(scratch, "root")), caches.replaced];
  return { ...request, root, rules: rules.all, links: rules.links, guarded, stage, variables, replacedCaches };
}

function startAuto(rules: Rules, { env, grants }: LayoutRequest): void {
  const { home, account } = homesOf(env);
  const temporary = temporaryFolders(env).flatMap((path) => realOf(path) ?? []);
  rules.set("read", ["/"]);
  rules.set("write", temporary);
  // A home folder within a temporary one is a home folder still.
  const homes = [home, account].flatMap((path) => realOf(path) ?? []);
  rules.set(
    "read",
    homes.filter((path) => !temporary.includes(path) && !grants.write.some((granted) => isWithin(granted, path))),
  );
}

function startStrict(rules: Rules, { site, env, grants }: LayoutRequest, privateTemporary: string | undefined): void {
  const { root, checkout, paths } = site;
  const { home, account } = homesOf(env);
  const isClosed = (path: string): boolean =>
    ![...grants.read, ...grants.write].some((granted) => isWithin(granted, destinationOf(path)));
  rules.set("hidden", ["/"]);
  rules.reveal([...systemFolders(), "/proc"]);
  if (privateTemporary) {
    rules.set("write", ["/tmp", "/var/tmp"].filter(isClosed), { source: privateTemporary, isPrivate: true });
  }
  // Either may lie in the system's folders, as /usr/src/app does.
  const homes = [home, account].filter((path) =>
    isClosed(path) && !rules.all.some((rule) => rule.path === realOf(path))
  );
  rules.set("hidden", homes, { isStub: true });
  if (root !== checkout && isClosed(checkout)) {
    // Python drops the folder of an editable install if it is missing, before the workspace can take its place.
    const projects = paths.filter((path) => PYTHON_PROJECT.test(path)).map((path) => join(checkout, dirname(path)));
    const sources = projects.flatMap((folder) =>
      entriesIn(folder).filter(({ name, isDirectory }) => isDirectory && /^(src|lib|python)$/.test(name))
        .map(({ name }) => join(folder, name))
    );
    rules.set("hidden", [checkout, ...projects, ...sources], { isStub: true });
  }
  rules.reveal(toolchains(site, env));
}

function temporaryVariables(rules: Rules, request: LayoutRequest, hasMounts: boolean, own: string): Environment {
  const { env, isStrict } = request;
  const usual = destinationOf(temporaryFolders(env)[0]);
  const isParted = !hasMounts && Deno.build.os === "linux" &&
    rules.all.some(({ path, access }) => access !== "write" && isUnder(usual, path));
  if (!isStrict && rules.at(usual)?.access === "write" && !isParted) return {};
  const folder = rules.at("/tmp")?.isPrivate ? "/tmp" : own;
  const isJava = folder === own && request.site.paths.some((path) => /\.(java|kt|scala|groovy|clj)$/.test(path));
  const java = `${env.JAVA_TOOL_OPTIONS ?? ""} "-Djava.io.tmpdir=${folder}"`.trim();
  return { TMPDIR: folder, TMP: folder, TEMP: folder, ...isJava && { JAVA_TOOL_OPTIONS: java } };
}

/** The user's own may hold a token, or include a file that cannot be read, which stops git. */
function gitSettings(rules: Rules, scratch: string): string {
  const file = join(scratch, "gitconfig");
  if (!existsSync(file)) Deno.writeTextFileSync(file, GIT_SETTINGS);
  rules.reveal([file]);
  return file;
}
