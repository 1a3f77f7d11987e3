// Enters new namespaces, and builds a root of the mounts.
import { Buffer } from "node:buffer";
import { foldersBetween, textOf } from "../paths.ts";
import type { Layout, Overlay } from "../types.ts";
import type { Mount } from "./mounts.ts";
import { holdsCapabilities, setSignals } from "./privileges.ts";
import { type Program, words } from "./program.ts";
import { AT_FDCWD, O_PATH, O_WRONLY, SIGNALS } from "./system-calls.ts";

const NEW = { mounts: 0x20000, ipc: 0x8000000, users: 0x10000000, processes: 0x20000000, network: 0x40000000 };
const MS = { noSuid: 0x2, noDev: 0x4, noExec: 0x8, bind: 0x1000, all: 0x4000, unbindable: 0x20000, private: 0x40000 };
const ATTRIBUTE = { readOnly: 0x1, noSuid: 0x2, noDev: 0x4 };

/** `inside` adds the rest of the program, which runs there. */
export function enterNamespaces(program: Program, layout: Layout, mounts: readonly Mount[], inside: () => void): void {
  const hasOwnProcesses = mounts.some(({ kind }) => kind === "processes");
  becomeOwner(program);
  const others = NEW.mounts | (layout.isStrict ? NEW.ipc : 0) | (layout.hasNetwork ? 0 : NEW.network);
  program.must("make namespaces", "unshare", others | (hasOwnProcesses ? NEW.processes : 0));
  if (!layout.hasNetwork) raiseLoopback(program);
  const furnish = (): void => {
    buildRoot(program, layout, mounts);
    inside();
  };
  if (hasOwnProcesses) underOwnInit(program, furnish);
  else furnish();
}

/** Root keeps every user's id, so that it can still read their files and act as them. Only an outsider may map those. */
function becomeOwner(program: Program): void {
  const [uid, gid, isRoot] = [Deno.uid()!, Deno.gid()!, holdsCapabilities("setuid", "setgid")];
  const all = (file: string): string => textOf(`/proc/self/${file}`).replace(/^ *(\d+) +\d+ +/gm, "$1 $1 ");
  const maps = isRoot
    ? { uid_map: all("uid_map"), gid_map: all("gid_map") }
    : { setgroups: "deny", uid_map: `${uid} ${uid} 1`, gid_map: `${gid} ${gid} 1` };
  const self = program.must("open /proc", "openat", AT_FDCWD, "/proc/self", O_PATH);
  const pipe = program.place(words(0, 0));
  const [readEnd, writeEnd] = [{ at: pipe }, { at: pipe + 4 }];
  program.must("make a pipe", "pipe2", pipe);
  const outsider = program.fork(() => {
    program.call("close", [writeEnd]);
    program.call("read", [readEnd, words(0), 1]);
    for (const [name, text] of Object.entries(maps)) {
      const file = program.must("map the user", "openat", self, name, O_WRONLY);
      program.must("map the user", "write", file, text, text.length);
    }
    program.exit(0);
  });
  program.must("make a user namespace", "unshare", NEW.users);
  program.call("close", [writeEnd]);
  program.waitFor(outsider);
  program.must("keep the group", "setgid", gid);
  program.must("keep the user", "setuid", uid);
}

function raiseLoopback(program: Program): void {
  const [INET, DATAGRAM, SET_FLAGS, UP] = [2, 2, 0x8914, 0x1];
  const request = Buffer.alloc(40);
  request.write("lo");
  request.writeUInt16LE(UP, 16);
  const socket = program.must("open a socket", "socket", INET, DATAGRAM);
  program.must("raise the loopback interface", "ioctl", socket, SET_FLAGS, request);
}

/** The first child is the namespace's init. It only reaps orphans, and its end is the end of them all. */
function underOwnInit(program: Program, command: () => void): void {
  const ON_PARENTS_DEATH = 1;
  setSignals(program, [SIGNALS.interrupt, SIGNALS.terminate], "ignored");
  const init = program.fork(() => {
    program.call("prctl", [ON_PARENTS_DEATH, SIGNALS.kill]);
    setSignals(program, [SIGNALS.child], "ignored");
    program.call("ppoll", []);
    program.exit(0);
  });
  const code = program.waitFor(program.fork(command));
  program.call("kill", [init, SIGNALS.kill]);
  program.waitFor(init);
  program.exit(code);
}

function buildRoot(program: Program, { stage, root }: Layout, mounts: readonly Mount[]): void {
  const made = new Set<string>();
  program.must("part the mounts from the host's", "mount", 0, "/", 0, MS.all | MS.private);
  for (const mount of mounts) {
    const isFolder = mount.kind !== "link" && (!("isFolder" in mount) || mount.isFolder);
    // These fail where the path is there already, as all of the host's are.
    for (const folder of [...foldersBetween("/", mount.path), ...isFolder ? [mount.path] : []]) {
      if (!made.has(folder)) program.call("mkdirat", [AT_FDCWD, stage + folder, 0o755]);
      made.add(folder);
    }
    if (!isFolder && mount.kind !== "link") program.call("mknodat", [AT_FDCWD, stage + mount.path, 0o100644]);
    addMount(program, mount, stage + mount.path);
    // Or a folder of the host's that holds the stage would bring a half-made copy of it along.
    if (mount.path === "/") program.must("set the new root apart", "mount", 0, stage, 0, MS.unbindable);
  }
  for (const { kind, path } of mounts) if (kind === "empty") restrict(program, stage + path, ATTRIBUTE.readOnly, false);
  const DETACH = 2;
  program.must("enter the new root", "chdir", stage);
  program.must("change the root", "pivot_root", ".", ".");
  program.must("leave the old root", "umount2", ".", DETACH);
  program.must("let the root be mounted again", "mount", 0, "/", 0, MS.private);
  program.must("enter the workspace", "chdir", root);
}

function addMount(program: Program, mount: Mount, target: string): void {
  const what = `mount ${mount.path}`;
  const fresh = (type: string, flags: number, options: string): unknown =>
    program.must(what, "mount", type, target, type, MS.noSuid | flags, options);
  switch (mount.kind) {
    case "bind":
      program.must(what, "mount", mount.source, target, 0, MS.bind | MS.all);
      return restrict(program, target, ATTRIBUTE.noDev | (mount.isWritable ? 0 : ATTRIBUTE.readOnly));
    case "device":
      program.must(what, "mount", mount.path, target, 0, MS.bind | MS.all);
      // A device can still be written, but its owner and mode cannot.
      return restrict(program, target, ATTRIBUTE.readOnly);
    case "overlay":
      return void fresh("overlay", MS.noDev, overlayOptions(mount.overlay));
    case "empty":
      return void fresh("tmpfs", MS.noDev, "mode=755");
    case "memory":
      return void fresh("tmpfs", MS.noDev, "mode=1777,size=25%");
    case "terminals":
      return void fresh("devpts", MS.noExec, "newinstance,ptmxmode=0666,mode=620");
    case "processes":
      return void fresh("proc", MS.noDev | MS.noExec, "");
    case "link":
      return void program.call("symlinkat", [mount.target, AT_FDCWD, target]);
  }
}

function restrict(program: Program, target: string, attributes: number, withAllBelow: boolean = true): void {
  const [RECURSIVE, change] = [0x8000, words(attributes | ATTRIBUTE.noSuid, 0, 0, 0)];
  program.must("restrict a mount", "mount_setattr", AT_FDCWD, target, withAllBelow ? RECURSIVE : 0, change, 32);
}

/** Unless it is volatile, the end of each command waits until the whole disk is written. */
function overlayOptions({ lower, upper, work }: Overlay): string {
  const escaped = (path: string): string => path.replace(/[\\:,]/g, "\\$&");
  return `lowerdir=${lower.map(escaped).join(":")},upperdir=${escaped(upper)},workdir=${
    escaped(work)
  },userxattr,volatile`;
}
