// The same mounts as bubblewrap's arguments, for systems that allow namespaces to it alone.
import type { Layout } from "../types.ts";
import type { Mount } from "./mounts.ts";

/** Never one from the PATH, where a project could have put its own. */
export const BUBBLEWRAP_PLACES: readonly string[] = [
  "/usr/bin/bwrap",
  "/usr/local/bin/bwrap",
  "/run/current-system/sw/bin/bwrap",
];

export function bubblewrapArguments({ isStrict, hasNetwork, root }: Layout, mounts: readonly Mount[]): string[] {
  return [
    "--unshare-user-try",
    ...isStrict ? ["--unshare-ipc"] : [],
    ...hasNetwork ? [] : ["--unshare-net"],
    ...mounts.flatMap(argumentsOf),
    ...mounts.flatMap(({ kind, path }) => kind === "empty" ? ["--remount-ro", path] : []),
    "--chdir",
    root,
  ];
}

function argumentsOf(mount: Mount): string[] {
  const { path } = mount;
  switch (mount.kind) {
    case "bind":
      return [mount.isWritable ? "--bind" : "--ro-bind", mount.source, path];
    case "device":
      return ["--dev-bind", path, path];
    case "empty":
      return path === "/" ? [] : [path === "/dev" ? "--dev" : "--tmpfs", path];
    case "memory":
      return ["--tmpfs", path];
    case "folder":
      return ["--dir", path];
    case "link":
      return path.startsWith("/dev/") ? [] : ["--symlink", mount.target, path];
    case "processes":
      return ["--unshare-pid", "--die-with-parent", "--proc", path];
    case "terminals":
      return [];
    case "overlay":
      throw new Error("Most versions of bubblewrap have no overlays.");
  }
}
