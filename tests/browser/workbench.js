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

const NO_SERVER = /net::ERR_(CONNECTION|SOCKET_NOT_CONNECTED|EMPTY_RESPONSE|FAILED|CONTENT_LENGTH)/;

/** The test fails if the page throws, breaks its content policy, or asks for anything from elsewhere. */
export async function open(t, files, options = {}) {
  const { route = "", args = [], before = [], colorScheme = "light", size = [1400, 900], shipped = false } = options;
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "workbench-"));
  const write = (name, content) => {
    fs.mkdirSync(path.dirname(path.join(cwd, name)), { recursive: true });
    fs.writeFileSync(path.join(cwd, name), typeof content === "string" ? content : JSON.stringify(content, null, 2));
  };
  /** `undefined` for a file that is not there. */
  function text(name) {
    try {
      return fs.readFileSync(path.join(cwd, name), "utf8");
    } catch (error) {
      if (error.code !== "ENOENT") throw error;
      return undefined;
    }
  }
  const read = (name) => JSON.parse(text(name) ?? "null");
  const remove = (name) => fs.rmSync(path.join(cwd, name));
  const run = (...words) => execFileSync(binary, words, { cwd, stdio: "pipe" });
  for (const [name, content] of Object.entries(files)) write(name, content);
  if (before.length) run(...before);

  let server;
  let hasBeenDown = false;
  async function start(port, more) {
    const mods = shipped ? [] : ["--mods", "mods"];
    server = spawn(binary, ["serve", "--port", port, ...mods, ...more], { cwd, stdio: ["ignore", "pipe", "ignore"] });
    const [url] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(60_000) });
    return url;
  }
  const context = await browser.newContext({ colorScheme, viewport: { width: size[0], height: size[1] } });
  const faults = [];
  t.after(async () => {
    await context.close();
    server.kill();
    fs.rmSync(cwd, { recursive: true });
    assert.deepEqual(faults, []);
  });
  const url = await start("0", args);

  const page = await context.newPage();
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => {
    if (message.type() === "error" && !(hasBeenDown && NO_SERVER.test(message.text()))) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (!request.url().startsWith(url)) faults.push(request.url());
  });
  page.on("dialog", (dialog) => dialog.accept());
  await page.goto(`${url}#/${route}`);

  async function stopServer() {
    hasBeenDown = true;
    server.kill();
    await once(server, "exit");
    await shows(page.locator(".health"), /Disconnected/);
  }
  async function call(method, params) {
    const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const reply = await fetch(`${url}rpc`, { method: "POST", headers: { "Content-Type": "application/json" }, body });
    return reply.json();
  }
  return {
    page,
    cwd,
    write,
    read,
    text,
    remove,
    run,
    call,
    stopServer,
    startServer: (more = args) => start(new URL(url).port, more),
    button: (name) => page.getByRole("button", { name, exact: true }),
    field: (label) => page.getByLabel(label, { exact: true }).filter({ visible: true }),
    region: (name) => page.getByRole("region", { name, exact: true }),
    /** The button of a unit that an ability can be aimed at. */
    target: (name) => page.locator(".aiming button").filter({ has: page.getByText(name, { exact: true }) }),
    goTo: (view) => page.getByRole("navigation", { name: "Views" }).getByRole("link", { name: view }).click(),
  };
}

/** The files of one of the example games, as a mod. */
export function exampleGame(name) {
  const folder = fileURLToPath(new URL(`../../examples/games/${name}`, import.meta.url));
  const files = fs.readdirSync(folder, { recursive: true }).filter((file) => path.extname(file));
  return Object.fromEntries(
    files.map((file) => [`mods/${name}/${file}`, fs.readFileSync(path.join(folder, file), "utf8")]),
  );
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
