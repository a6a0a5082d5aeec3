const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  { files: ["experiments/jobs/**"], languageOptions: { globals: globals.node } },
  { files: ["experiments/web/**"], languageOptions: { globals: globals.browser } },
];
