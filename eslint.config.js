import js from "@eslint/js";
import globals from "globals";

const ENGINE = "src/impasto/media/code/engine/js/*.js";
const PAGES = "src/impasto/report/assets/*.js";
const VIEWER = "src/impasto/media/solid/viewer/*.js";

export default [
  { ignores: ["**/*", "!src/", "!src/**/", `!${ENGINE}`, `!${PAGES}`, `!${VIEWER}`] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_$" }],
    },
  },
  // Classic scripts, since a browser refuses modules on a page that is opened from a file.
  { files: [PAGES, VIEWER], languageOptions: { sourceType: "script", globals: globals.browser } },
];
