// Joins a compiled module and its imports into one classic script: bundle_probe.js MODULE SCRIPT

import { basename, dirname } from "node:path";
import { build } from "vite";

const [entry, output] = process.argv.slice(2);
await build({
  configFile: false,
  logLevel: "warn",
  publicDir: false,
  build: {
    lib: { entry, formats: ["iife"], name: "druseWeighProbe", fileName: () => basename(output) },
    outDir: dirname(output),
    emptyOutDir: false,
    minify: false,
  },
});
