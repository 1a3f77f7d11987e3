#!/usr/bin/env node
// What `npm install -g` puts on the PATH: it runs the sources with the Deno that npm installed beside them.
// Deno fetches the libraries of deno.lock on the first run, so the package needs no build and no install script.
import { spawn } from "node:child_process";
import { closeSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath } from "node:url";

const ENVIRONMENT_FAILED = 4;
const isWindows = process.platform === "win32";
const inPackage = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

function findDeno() {
  const host = `${process.platform}-${process.arch}`;
  const file = `@deno/${host}${process.platform === "linux" ? "-glibc" : ""}/deno${isWindows ? ".exe" : ""}`;
  try {
    return createRequire(import.meta.url).resolve(file);
  } catch {
    fail(
      `The Deno runtime for ${host} was not installed with cra, which runs on Linux with glibc, macOS and Windows.`,
      // `npm install -g .` links a folder and installs nothing for it.
      `Run \`npm install --include=optional\` in ${inPackage("")}.`,
    );
  }
}

function fail(message, hint) {
  console.error(`error: ${message}\n${hint}`);
  process.exit(ENVIRONMENT_FAILED);
}

const deno = findDeno();
const args = [
  "run",
  "-A",
  "--frozen",
  "--config",
  inPackage("deno.json"),
  inPackage("main.ts"),
  ...process.argv.slice(2),
];
const env = { ...process.env, DENO_NO_UPDATE_CHECK: "1" };

// From Node 22.15, Deno can take this process's place.
if (process.execve && !isWindows) process.execve(deno, [deno, ...args], env);

const child = spawn(deno, args, { stdio: "inherit", env });
// Windows gives Ctrl-C to both processes, and would turn a forwarded signal into a kill.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => isWindows || child.kill(signal));
child.on("error", (error) => fail(`Could not start ${deno}: ${error.message}`, "Install cra again."));
child.on("exit", (code, signal) => {
  // On its way out Node restores any terminal that it holds, and aborts if that has been closed.
  if (!isWindows) [0, 1, 2].forEach(closeSync);
  process.exit(code ?? 128 + constants.signals[signal]);
});
