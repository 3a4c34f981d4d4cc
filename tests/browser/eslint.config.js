import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";

// Functions given to `page.evaluate` run in the browser, the rest in Node.
export default defineConfig(js.configs.recommended, {
  languageOptions: { globals: { ...globals.node, ...globals.browser } },
});
