// Starts `skillforge serve` on mods written for one test, and opens it in headless Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const binary = process.env.SKILLFORGE ?? fileURLToPath(new URL("../../target/debug/skillforge", import.meta.url));
const onPath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)))
  .find((file) => fs.existsSync(file));

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
});
after(() => browser.close());

/** The test fails if the page throws, breaks its content policy, or asks for anything from elsewhere. */
export async function open(t, files, { route = "", args = [], before = [], colorScheme = "light" } = {}) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "workbench-"));
  const write = (name, content) => {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  };
  const read = (name) => JSON.parse(fs.readFileSync(path.join(cwd, name), "utf8"));
  Object.entries(files).forEach(([name, content]) => write(name, content));
  if (before.length) execFileSync(binary, [...before, "--mods", "mods"], { cwd, stdio: "pipe" });

  const server = spawn(binary, ["serve", "--port", "0", "--mods", "mods", ...args], {
    cwd,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const context = await browser.newContext({ colorScheme, viewport: { width: 1400, height: 900 } });
  const faults = [];
  t.after(async () => {
    await context.close();
    server.kill();
    fs.rmSync(cwd, { recursive: true });
    assert.deepEqual(faults, []);
  });
  const [url] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(60_000) });

  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  await page.goto(`${url}#/${route}`);
  const button = (name) => page.getByRole("button", { name, exact: true });
  const field = (label) => page.getByLabel(label, { exact: true }).filter({ visible: true });
  const region = (name) => page.getByRole("region", { name, exact: true });
  return { page, write, read, button, field, region };
}

/** Waits until `read` gives what is expected. */
export async function eventually(read, expected) {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const actual = await read();
    try {
      return expected instanceof RegExp ? assert.match(actual, expected) : assert.deepEqual(actual, expected);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
  }
}

export const shows = (locator, pattern) => eventually(() => locator.innerText(), pattern);
