import assert from "node:assert/strict";
import { StateError } from "../../src/core/errors.ts";
import { atomicWrite, isForbidden, readOnlyFolder } from "../../src/core/files.ts";
import { isSecretPath, isTestPath } from "../../src/core/path-kinds.ts";
import { tempDir } from "../support/repo.ts";

const names = (folder) => [...Deno.readDirSync(folder)].map(({ name }) => name).sort();

Deno.test("an atomic write makes parent folders and leaves nothing else", async () => {
  using dir = tempDir();
  await atomicWrite(dir.path("a/b/c.txt"), "text");
  assert.deepEqual([dir.read("a/b/c.txt"), names(dir.path("a/b"))], ["text", ["c.txt"]]);
});

Deno.test("an atomic write keeps the file's mode, and a link to it", async () => {
  using dir = tempDir({ "go.sh": "old" });
  Deno.chmodSync(dir.path("go.sh"), 0o775);
  Deno.symlinkSync("go.sh", dir.path("link"));
  await atomicWrite(dir.path("link"), "new");
  assert.deepEqual([dir.read("go.sh"), Deno.statSync(dir.path("go.sh")).mode & 0o777], ["new", 0o775]);
  assert.ok(Deno.lstatSync(dir.path("link")).isSymlink);
});

Deno.test("a failed atomic write leaves the original and no litter", async () => {
  using dir = tempDir({ "taken/inner.txt": "kept" });
  await assert.rejects(atomicWrite(dir.path("taken"), "text"), StateError);
  await assert.rejects(atomicWrite(dir.path(`new/folder/${"x".repeat(300)}`), "text"), StateError);
  assert.deepEqual([names(dir.root), dir.read("taken/inner.txt")], [["taken"], "kept"]);
});

Deno.test("secrets are known by their paths, and code about secrets is not one", () => {
  const secret = [
    ".env",
    "deploy/.env.prod",
    "prod.env",
    "id.pem",
    "keys/id_rsa",
    ".npmrc",
    "config/secrets.yml",
    ".aws/config",
  ];
  const ordinary = [".env.example", "src/env.ts", "secrets.py", "auth/credentials.go", "id_rsa.pub", "keyboard.c"];
  assert.deepEqual([...secret, ...ordinary].filter(isSecretPath), secret);
});

Deno.test("tests are known by their paths", () => {
  const tests = [
    "tests/a.py",
    "test_a.py",
    "a_test.go",
    "a.spec.ts",
    "src/CartTest.java",
    "__tests__/a.js",
    "Shop.Tests/A.cs",
  ];
  const ordinary = ["latest.py", "contest/a.py", "Request.java", "attest.go", "inspect.ts"];
  assert.deepEqual([...tests, ...ordinary].filter(isTestPath), tests);
});

Deno.test("a folder that takes a new file is not called read-only, even before it exists", async () => {
  using folder = tempDir();
  assert.equal(await readOnlyFolder(folder.path("not/there/yet.txt")), undefined);
  assert.deepEqual([...Deno.readDirSync(folder.root)], []);
  const errors = [
    new Deno.errors.PermissionDenied(),
    new Error("Read-only file system (os error 30)"),
    new Error("No"),
  ];
  assert.deepEqual(errors.map(isForbidden), [true, true, false]);
});
