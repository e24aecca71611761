// Uses the extension in code-server, as a user would. `tools/test-extension` prepares and runs this.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { type Page, chromium } from "playwright-core";

const [scratch = "", vsix = "", screenshot = ""] = process.argv.slice(2);

const SETTINGS = {
  "gdts.godotPath": join(scratch, "headless"),
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "files.autoSave": "off",
  "telemetry.telemetryLevel": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Picks the first entry for a text in the quick-open box, once that entry is there. */
async function pick(page: Page, typed: string, entry: string): Promise<void> {
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(typed);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: entry }).first().click();
}

async function see(page: Page, selector: string, text: string | RegExp): Promise<void> {
  await page.locator(selector, { hasText: text }).first().waitFor();
  console.log(`ok: ${text}`);
}

async function use(page: Page): Promise<void> {
  await see(page, ".explorer-folders-view", "gdts.json");
  await pick(page, "ts/game.ts:38", "game.ts");
  await see(page, ".view-line", "this.add_child(guard)");
  await page.locator('[aria-label^="Show the Generated GDScript"]').click();
  await page.locator(".view-line", { hasText: /extends\sNode2D$/ }).click();
  await pick(page, ":38", "38");
  await see(page, ".view-line", /func\s_ready/);
  await page.locator(".view-line", { hasText: "this.add_child(guard)" }).click();
  await page.keyboard.press("F9");
  await page.keyboard.press("F5");
  await see(page, ".debug-call-stack", /_ready.*game\.ts.*39/);
  await page.locator(".debug-variables .monaco-list-row", { hasText: /guard\s*=\s*Guard/ }).click();
  await see(page, ".debug-variables", "Vector2i(4, 3)");
  await page.screenshot({ path: screenshot });
  await page.keyboard.press("Shift+F5");

  await page.locator(".view-line", { hasText: "this.add_child(guard)" }).click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(" throw 1;");
  await pick(page, "gdts.json", "gdts.json");
  await see(page, ".view-line", "dialect");
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText('{ "style": "ornate" }');
  await pick(page, ">View: Focus Problems", "Focus Problems");
  await see(page, ".markers-panel .monaco-list-row", "GDScript has no exceptions");
  await see(page, ".markers-panel .monaco-list-row", /Valid values.*idiomatic/);
}

async function main(): Promise<void> {
  const data = join(scratch, "data");
  // A server reads a path from the settings of its machine alone.
  for (const owner of ["User", "Machine"]) {
    mkdirSync(join(data, owner), { recursive: true });
    writeFileSync(join(data, owner, "settings.json"), JSON.stringify(SETTINGS));
  }
  const homes = { XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch };
  const env = { ...process.env, ...homes, EXTENSIONS_GALLERY: "{}" };
  const folders = ["--user-data-dir", data, "--extensions-dir", join(scratch, "extensions")];
  execFileSync("code-server", [...folders, "--install-extension", vsix], { env, stdio: "inherit" });

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const options = [...folders, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"];
  const server = spawn("code-server", options, { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  try {
    const address = await new Promise<string>((resolve, reject) => {
      void ended.then(() => reject(new Error("code-server has ended")));
      createInterface({ input: server.stdout }).on("line", (line) => {
        const found = /listening on (http\S+)/.exec(line)?.[1];
        if (found !== undefined) resolve(found);
      });
    });
    const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
    const page = await browser.newPage({ viewport: { width: 1600, height: 860 } });
    page.setDefaultTimeout(60_000);
    try {
      await page.goto(`${address}?folder=${encodeURIComponent(join(scratch, "dungeon"))}`);
      await use(page);
    } catch (error) {
      await page.screenshot({ path: `${screenshot}.failure.png` });
      throw error;
    } finally {
      await browser.close();
    }
  } finally {
    // Its group holds the extension host, and so the servers that the extension has started.
    if (server.pid !== undefined) process.kill(-server.pid);
    await ended;
  }
}

void main();
