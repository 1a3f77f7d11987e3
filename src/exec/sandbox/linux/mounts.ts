// A layout as the mounts of a new root, in the order in which they are made.
import { dirname, join } from "node:path";
import { foldersBetween, infoOf, isWithin, ruleAt } from "../paths.ts";
import type { Layout, Overlay, Rule } from "../types.ts";

export type Mount =
  & { readonly path: string }
  & (
    | { readonly kind: "bind"; readonly source: string; readonly isFolder: boolean; readonly isWritable: boolean }
    | { readonly kind: "device"; readonly isFolder: boolean }
    | { readonly kind: "overlay"; readonly overlay: Overlay }
    | { readonly kind: "link"; readonly target: string }
    /** `empty` is made read-only once all is mounted, `memory` stays writable, and `folder` mounts nothing. */
    | { readonly kind: "empty" | "memory" | "folder" | "terminals" | "processes" }
  );

const DEVICE_LINKS: Readonly<Record<string, string>> = {
  fd: "/proc/self/fd",
  stdin: "/proc/self/fd/0",
  stdout: "/proc/self/fd/1",
  stderr: "/proc/self/fd/2",
  ptmx: "pts/ptmx",
};
/** Root may write these without any capability, and through them run a program outside. */
const KERNEL_CONTROLS = ["sys", "sysrq-trigger", "irq", "bus", "fs", "acpi", "scsi", "driver", "mtrr"];

export function mountsOf(layout: Layout, hasOwnProcesses: boolean): Mount[] {
  const rules: Rule[] = [];
  const mounts = new Map<string, Mount>();
  for (const rule of layout.rules) {
    const above = ruleAt(rules, rule.path);
    const isGoneAlready = rule.access === "hidden" && isOurs(above) && !rule.isStub && rule.path !== "/dev";
    if (isGoneAlready || ["/proc", "/dev/pts", "/dev/ptmx"].includes(rule.path)) continue;
    rules.push(rule);
    for (const mount of [...anchorsOf(rule, above), ...mountOf(rule, above)]) mounts.set(mount.path, mount);
  }
  const links = layout.links.filter(({ path }) => !isWithin("/proc", path) && isOurs(ruleAt(rules, dirname(path))));
  const controls = Deno.uid() === 0 ? KERNEL_CONTROLS.map((name) => join("/proc", name)).filter(infoOf) : [];
  return [
    ...mounts.values(),
    ...links.flatMap((link): Mount[] => {
      const anchors = anchorsOf(link, ruleAt(rules, link.path)).filter(({ path }) => !mounts.has(path));
      for (const anchor of anchors) mounts.set(anchor.path, anchor);
      return [...anchors, { kind: "link", ...link }];
    }),
    ...Object.entries(DEVICE_LINKS).map(([name, target]): Mount => ({ kind: "link", path: `/dev/${name}`, target })),
    { kind: "terminals", path: "/dev/pts" },
    ...mounts.has("/dev/shm") ? [] : [{ kind: "memory", path: "/dev/shm" } as const],
    hasOwnProcesses ? { kind: "processes", path: "/proc" } : bind("/proc", true),
    ...controls.map((path) => ({ ...bind(path, false), isFolder: infoOf(path)!.isDirectory })),
  ];
}

/** Whether what lies there is not the host's. */
function isOurs(rule: Rule | undefined): boolean {
  return rule?.access === "hidden" || rule?.isPrivate === true;
}

function bind(path: string, isWritable: boolean): Mount & { kind: "bind" } {
  return { kind: "bind", path, source: path, isFolder: true, isWritable };
}

function mountOf(rule: Rule, above: Rule | undefined): Mount[] {
  const { path, access, isFolder, overlay, source = path } = rule;
  if (overlay) return [{ kind: "overlay", path, overlay }];
  if (access === "hidden") {
    if (isOurs(above) && rule.isStub) return above?.isPrivate ? [{ kind: "empty", path }] : [{ kind: "folder", path }];
    // No device opens on a mount of ours, so this refuses even root.
    return [isFolder ? { kind: "empty", path } : { ...bind(path, false), source: "/dev/null", isFolder }];
  }
  if (isWithin("/dev", path) && !isWithin("/dev/shm", path)) return [{ kind: "device", path, isFolder }];
  const isImplied = above?.access === access && !above.source && !above.overlay && !rule.source;
  return isImplied ? [] : [{ kind: "bind", path, source, isFolder, isWritable: access === "write" }];
}

/** A mount point cannot be renamed, but the folders above it can, and with them what it protects. */
function anchorsOf(rule: Pick<Rule, "path"> & Partial<Rule>, above: Rule | undefined): Mount[] {
  if (above?.access !== "write" || above.overlay) return [];
  const between = foldersBetween(above.path, rule.path);
  if (!above.isPrivate) return rule.access === "write" || above.source ? [] : between.map((path) => bind(path, true));
  // An earlier command may have left a link where we are about to make a mount point.
  const top = join(above.source!, (between[0] ?? rule.path).slice(above.path.length));
  if (infoOf(top)?.isSymlink) Deno.removeSync(top);
  return between.slice(0, 1).map((path) => ({ kind: "empty", path }));
}
