// A user's project in a scratch folder, and druse-weigh run in it.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after } from "node:test";

export const ROOT = realpathSync(join(import.meta.dirname, "../../../.."));

/** `files` are texts by their paths. */
export function useProject(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "druse-weigh-")));
  after(() => rmSync(folder, { recursive: true }));
  const project = {
    folder,
    path: (name) => join(folder, name),
    read: (name) => readFileSync(project.path(name), "utf8"),
    write(name, text) {
      mkdirSync(dirname(project.path(name)), { recursive: true });
      writeFileSync(project.path(name), text);
    },
    /** Resolves with its status and output. Meanwhile its `child` is the process. */
    weigh(flags, variables = {}) {
      const env = { ...process.env, ...variables };
      const child = spawn(join(ROOT, "build/bin/druse-weigh"), flags, { cwd: folder, env });
      const output = { stdout: "", stderr: "" };
      for (const name of Object.keys(output)) {
        child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
      }
      const ended = once(child, "close").then(([status]) => ({ status, ...output }));
      return Object.assign(ended, { child });
    },
  };
  for (const [name, text] of Object.entries(files)) project.write(name, text);
  return project;
}
