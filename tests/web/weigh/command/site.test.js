// How a local page is served.

import assert from "node:assert/strict";
import { once } from "node:events";
import { symlinkSync } from "node:fs";
import { get } from "node:http";
import { text } from "node:stream/consumers";
import { test } from "node:test";

import { openSite } from "../../../../build/web/weigh/dist/command/site.js";
import { useProject } from "./project.js";

const project = useProject({
  "outside.txt": "outside",
  "loose/index.html": "loose",
  "app/package.json": "{}",
  "app/.env": "hidden",
  "app/node_modules/.store/library/index.mjs": "library",
  "app/dist/my page.html": "page",
  "app/dist/assets/a.wasm": "module",
});
symlinkSync(".store/library", project.path("app/node_modules/library"));
symlinkSync(".env", project.path("app/settings.txt"));

const site = await openSite(`${project.path("app/dist/my page.html")}?a=1#b`);

/** `path` is sent as it is. */
async function request(path, { url } = site, host = new URL(url).host) {
  const options = { host: "127.0.0.1", port: new URL(url).port, path, headers: { host }, agent: false };
  const [response] = await once(get(options), "response");
  const body = await text(response);
  return response.statusCode === 200 ? [body, response.headers["content-type"]] : response.statusCode;
}

test("a page keeps its query, and reaches its project's files by relative and absolute paths", async () => {
  assert.match(site.url, /\/dist\/my%20page.html\?a=1#b$/);
  assert.deepEqual(await request("/dist/my%20page.html?a=1"), ["page", "text/html; charset=utf-8"]);
  assert.deepEqual(await request("/node_modules/library/index.mjs"), ["library", "text/javascript; charset=utf-8"]);
  assert.deepEqual(await request("/assets/a.wasm"), ["module", "application/wasm"]);
});

test("hidden files, folders and what is outside the project are not served", async () => {
  for (const path of ["/.env", "/%2eenv", "/settings.txt", "/../outside.txt", "/..%2foutside.txt", "/dist/", "/dist"]) {
    assert.equal(await request(path), 404, path);
  }
});

test("a client that knows only the port gets nothing", async () => {
  assert.equal(await request("/package.json", site, `127.0.0.1:${new URL(site.url).port}`), 403);
});

test("a page in no project has its own folder, unless it is given a root", async () => {
  assert.equal(await request("/outside.txt", await openSite(project.path("loose"))), 404);
  assert.equal((await request("/outside.txt", await openSite(project.path("loose"), project.folder)))[0], "outside");
  await assert.rejects(openSite(project.path("loose"), project.path("app")), /the page is not in it/);
});

test("messages name files, and not the server", async () => {
  await request("/assets/a.wasm");
  const { origin } = new URL(site.url);
  assert.equal(
    site.withFileNames(`at (${origin}/assets/a.wasm?v=2:3:4), '${origin}/gone.js' from ${origin}`),
    `at (${project.path("app/dist/assets/a.wasm")}:3:4), '/gone.js' from /`,
  );
});

test("a URL's password is not part of its name", async () => {
  const { name, isRemote } = await openSite("http://me:secret@localhost/map");
  assert.deepEqual([name, isRemote], ["http://localhost/map", false]);
});
