import js from "@eslint/js";

export default [
  { ignores: ["**/*", "!src/", "!src/**/", "!src/impasto/media/code/engine/js/*.js"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_$" }],
    },
  },
];
