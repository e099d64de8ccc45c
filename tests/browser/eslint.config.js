import js from "@eslint/js";
import globals from "globals";

const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML"];

export default [
  { ignores: ["target/", "editors/vscode/dist/", "**/node_modules/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": ["error", { destructuring: "all" }] } },
  { ignores: ["src/**"], languageOptions: { globals: globals.node } },
  { files: ["src/**/*.js", "tests/browser/*.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["src/**/*.js"],
    rules: {
      "no-restricted-properties": ["error", ...markup.map((property) => ({ property, message: "Use `h` or `fill`." }))],
    },
  },
];
