// The parts of the sandbox that this system cannot run: another processor's launcher, and macOS's profile.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { layOut } from "../../src/exec/sandbox/layout.ts";
import { Program, words } from "../../src/exec/sandbox/linux/program.ts";
import { PROCESSORS } from "../../src/exec/sandbox/linux/processors.ts";
import { SYSTEM_CALLS } from "../../src/exec/sandbox/linux/system-calls.ts";
import { SEATBELT, seatbeltProfile } from "../../src/exec/sandbox/seatbelt.ts";
import { tempDir } from "../support/repo.ts";
import { testWith } from "../support/tools.ts";

for (const [arch, processor] of Object.entries(PROCESSORS)) {
  const emulator = arch === Deno.build.arch && Deno.build.os === "linux" ? [] : [`qemu-${arch}`];
  testWith(...emulator)(`the launcher for ${arch} branches, forks and becomes the shell`, () => {
    using folder = tempDir();
    const run = (program) => {
      folder.write({ launcher: program.toExecutable() });
      Deno.chmodSync(folder.path("launcher"), 0o755);
      const [first, ...args] = [...emulator, folder.path("launcher"), "sh", "-c", 'echo "$WORD $0"', "argument"];
      const { code, stdout, stderr } = new Deno.Command(first, { args, env: { WORD: "variable" } }).outputSync();
      return [code, new TextDecoder().decode(stdout) + new TextDecoder().decode(stderr)];
    };
    const good = new Program(processor);
    const say = (text) => good.call("write", [1, text, text.length]);
    good.call("chdir", ["/nonexistent"], { then: () => say("wrong "), otherwise: () => say("failed ") });
    good.call("chdir", ["/"], { then: () => say("worked "), otherwise: () => say("wrong ") });
    good.exit(good.waitFor(good.fork(() => good.call("write", [1, words(0x20796e61), 4]) && good.becomeShell())));
    assert.deepEqual(run(good), [0, "failed worked any variable argument\n"]);
    const bad = new Program(processor);
    bad.must("go there", "chdir", "/nonexistent");
    bad.becomeShell();
    assert.deepEqual(run(bad), [256 - 2, "cra-sandbox: could not go there\n"]);
  });
}

const HEADERS = ["/usr/include/x86_64-linux-gnu/asm/unistd_64.h", "/usr/include/asm-generic/unistd.h"];
Deno.test("the system calls have the numbers in the kernel's headers, where those are installed", {
  ignore: !HEADERS.every(existsSync),
}, () => {
  const headers = HEADERS.map((path) => Deno.readTextFileSync(path));
  for (const [name, numbers] of Object.entries(SYSTEM_CALLS)) {
    const found = headers.map((text) => new RegExp(`^#define __NR(?:3264)?_${name} (\\d+)$`, "m").exec(text)?.[1]);
    assert.deepEqual(numbers.map((number) => number?.toString()), found, name);
  }
});

Deno.test("Seatbelt's profile puts each rule after those above it, and quotes its paths", {
  ignore: Deno.build.os === "windows",
}, () => {
  using folder = tempDir({ 'check"out/a': "", "copy/a": "", "box/a": "", "home/.ssh/id": "" });
  const [checkout, root, scratch] = ['check"out', "copy", "box"].map(folder.path);
  const site = { root, checkout, scratch, paths: [], guarded: [checkout], borrowed: [], commands: [] };
  const env = { HOME: folder.path("home"), TMPDIR: folder.root };
  const profileOf = (isStrict) =>
    seatbeltProfile(
      layOut({ site, env, isStrict, hasNetwork: !isStrict, grants: { read: [], write: [] } }, SEATBELT, ""),
    );
  const auto = profileOf(false);
  const opened = auto.indexOf(`(allow file-write* (subpath "${folder.root}"))`);
  assert.ok(opened > 0 && auto.indexOf(`(deny file-write* (subpath "${folder.root}/check\\"out"))`) > opened);
  assert.ok(auto.indexOf(`(deny file-read* file-map-executable (subpath "${folder.path("home/.ssh")}"))`) > opened);
  assert.ok(auto.includes(`(deny file-write-unlink (literal "${folder.root}"))`) && auto.includes("remote ip"));
  assert.doesNotMatch(profileOf(true), /remote ip|allow [^\n]*\(subpath "\/"\)/);
});
