import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  js.configs.recommended,
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked, typescript.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
  {
    // Tests and benchmarks run in Node.js, and send some of their functions to a page.
    files: ["**/*.{js,mjs}"],
    languageOptions: { globals: { ...globals.nodeBuiltin, ...globals.browser } },
  },
);
