// Holds the schemas that `skillforge init` writes to VS Code's own JSON service.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const { TextDocument, getLanguageService } = createRequire(import.meta.url)("vscode-json-languageservice");

const game = mkdtempSync(join(tmpdir(), "skillforge-"));
after(() => rmSync(game, { recursive: true }));
execFileSync(process.env.SKILLFORGE ?? join(import.meta.dirname, "../../../target/debug/skillforge"), ["init", game]);

const url = (/** @type {string} */ path) => pathToFileURL(join(game, path)).href;
const service = getLanguageService({
  schemaRequestService: async (uri) => readFileSync(new URL(uri), "utf8"),
  workspaceContext: { resolveRelativePath: (path, base) => new URL(path, base).href },
});
const settings = JSON.parse(readFileSync(join(game, ".vscode/settings.json"), "utf8"));
service.configure({
  schemas: settings["json.schemas"].map(({ fileMatch, url: path }) => ({ fileMatch, uri: url(path) })),
});

/**
 * What VS Code says of a file in its mode "JSON with Comments".
 * @param {string} path
 * @param {string} text
 * @returns {Promise<string[]>}
 */
async function problems(path, text) {
  const document = TextDocument.create(url(path), "jsonc", 1, text);
  const mode = { comments: "ignore", trailingCommas: "warning" };
  const found = await service.doValidation(document, service.parseJSONDocument(document), mode);
  return found.map((problem) => problem.message);
}

test("trailing commas and comments pass in each sort of file", async () => {
  assert.deepEqual(await problems("mods/a/b.json", '{ "Kind": "skill", "Id": "a", "Buffs": ["b",], } // c'), []);
  assert.deepEqual(await problems("mods/a/manifest.json", '{ "depends": ["b",], } // c'), []);
  assert.deepEqual(await problems("mods/a/patches/skill.json", '{ "Id": "a", "Priority": 1, } // c'), []);
  assert.deepEqual(await problems("elsewhere.json", '{ "a": 1, }'), ["Trailing comma"]);
});

test("a wrong value is still marked", async () => {
  assert.notDeepEqual(await problems("mods/a/b.json", '{ "Kind": "skill", "Id": "a", "Priority": [] }'), []);
  assert.notDeepEqual(await problems("mods/a/patches/skill.json", '{ "Id": "a", "Priority": [] }'), []);
});

test("nothing that ships is marked", async () => {
  const files = readdirSync(join(game, "mods"), { recursive: true }).filter((file) => file.endsWith(".json"));
  assert.ok(files.length > 20);
  for (const file of files) {
    assert.deepEqual(await problems(`mods/${file}`, readFileSync(join(game, "mods", file), "utf8")), [], file);
  }
});
