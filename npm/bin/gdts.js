#!/usr/bin/env node
// Runs this machine's binary.

const { spawn } = require("node:child_process");
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const platform = `${process.platform}-${process.arch}`;
const binary = join(__dirname, "..", "binaries", platform, process.platform === "win32" ? "gdts.exe" : "gdts");

/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** @param {string} message */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(2);
}

if (!existsSync(binary)) fail(`this package has no gdts for ${platform}; build one with Cargo`);

const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of SIGNALS) process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot run ${binary}: ${error.message}`));
child.on("exit", (status, signal) => {
  process.exitCode = status ?? 1;
  if (signal !== null) process.removeAllListeners(signal).kill(process.pid, signal);
});
