// Tokenises with the library and the regular expressions that VS Code itself uses.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

const require = createRequire(import.meta.url);
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const extension = join(import.meta.dirname, "..");
const root = join(extension, "../..");

await oniguruma.loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
const [{ scopeName, path }] = require("../package.json").contributes.grammars;
const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  loadGrammar: async () => textmate.parseRawGrammar(readFileSync(join(extension, path), "utf8"), path),
});
const grammar = await registry.loadGrammar(scopeName);

/**
 * Each token that is no blank, with its innermost scope. No line may leave anything open for the next.
 * @param {string} line
 * @returns {[string, string][]}
 */
function tokenise(line) {
  const { tokens, ruleStack } = grammar.tokenizeLine(line, textmate.INITIAL);
  assert.equal(ruleStack.depth, 1, `this leaves a scope open: ${line}`);
  return tokens
    .map((token) => [
      line.slice(token.startIndex, token.endIndex).trim(),
      token.scopes.at(-1).replace(/\.scenario$/, ""),
    ])
    .filter(([text]) => text !== "");
}

const shipped = ["mods", "scripts", "templates", "examples"].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true })
    .filter((file) => file.endsWith(".scenario"))
    .map((file) => join(folder, file)),
);

test("there are shipped scenarios to go through", () => assert.ok(shipped.length >= 10, shipped.join()));

for (const file of shipped) {
  test(file, () => {
    for (const line of readFileSync(join(root, file), "utf8")
      .split(/\r?\n/)
      .filter((line) => line.trim())) {
      const tokens = tokenise(line);
      const scoped = (scope) => tokens.filter((token) => token[1] === scope).map(([text]) => text);
      assert.notEqual(tokens[0][1], "source", line);
      assert.equal(tokens[0][1] === "comment.line", /^\s*(#|\/\/)/.test(line), line);
      if (tokens[0][1] === "comment.line") {
        continue;
      }
      // What is expected is read off the line with its texts and its comment cut out.
      const code = line.replace(/"(\\.|[^"\\])*"/g, '""').replace(/\s# .*/, "");
      const labels = code.matchAll(/(?:^\s*:|->\s*:?|\belse=:?|^\s*goto\s+:?)(\w+)/g);
      assert.deepEqual(
        scoped("entity.name.label"),
        [...labels].map((found) => found[1]),
        line,
      );
      const action = code.match(/^\s*(?:action\s+(\S+)|(\w+\.[\w.]+))/);
      if (action) {
        assert.deepEqual(scoped("entity.name.function"), [action[1] ?? action[2]], line);
        assert.deepEqual(
          scoped("variable.parameter"),
          [...code.matchAll(/\s([\w.]+)=/g)].map((found) => found[1]),
          line,
        );
      }
      if (/^\s*(text|title|select|option) "/.test(line)) {
        assert.equal(tokens[1][1], "string.quoted.double", line);
      }
    }
  });
}

/** Each line, with the scope of some of its tokens. */
const CASES = {
  "scene: camp": { scene: "support.type.property-name", camp: "string.unquoted" },
  "condition: gold > 5": { gold: "variable.other", ">": "keyword.operator", 5: "constant.numeric" },
  "---": { "---": "meta.separator" },
  ":café # where it ends": { café: "entity.name.label", "# where it ends": "comment.line" },
  "GOTO :done": { GOTO: "keyword.control", done: "entity.name.label" },
  'text "a \\" # b ${gold}" key=k': {
    '\\"': "constant.character.escape",
    "# b": "string.quoted.double",
    gold: "variable.other",
    key: "variable.parameter",
  },
  'text "never closed -> :x': { "never closed -> :x": "string.quoted.double" },
  "background #ff0000 # red": { background: "support.function", "#ff0000": "source", "# red": "comment.line" },
  'option "Pay" if="has_skill(haggler) and gold >= 2d6" -> :pay': {
    has_skill: "entity.name.function",
    and: "keyword.operator.word",
    "2d6": "constant.numeric.dice",
    pay: "entity.name.label",
  },
  "when \"battle.outcome == 'WIN'\" else=lost": {
    "battle.outcome": "variable.other",
    "'WIN'": "string.quoted.single",
    lost: "entity.name.label",
  },
  "flag gold = gold + 1": { flag: "storage.type", "+": "keyword.operator" },
  "set mood a + b": { mood: "variable.other", "a + b": "source" },
  "$include{setup.scenario}": { "setup.scenario": "string.unquoted.path" },
};

for (const [line, expected] of Object.entries(CASES)) {
  test(line, () => {
    const scopes = new Map(tokenise(line));
    assert.deepEqual(Object.fromEntries(Object.keys(expected).map((text) => [text, scopes.get(text)])), expected);
  });
}
