import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { ignores: ["templates/**"], languageOptions: { globals: { ...globals.node, ...globals.jest, ...globals.mocha, ...globals.denoBuiltin } } },
  { files: ["templates/**/*.js"], languageOptions: { globals: globals.browser } },
];
