// Puts the readings of lying_timers.js in place of WebGL's.

import { reading, timers } from "./lying_timers.js";

const GL = WebGL2RenderingContext;
/** The framebuffers that each query saw drawn to, and its reading once that has been made up. */
const records = new WeakMap();
let open;

function patch(name, replacement) {
  const original = GL.prototype[name];
  GL.prototype[name] = function (...parameters) {
    return replacement.call(this, original.apply(this, parameters), ...parameters);
  };
}

if (timers === "removed") {
  patch("getExtension", (extension, name) => (/timer_query/.test(name) ? null : extension));
} else if (timers !== "honest") {
  patch("beginQuery", (_result, _target, query) => void records.set(query, (open = { targets: new Set() })));
  patch("endQuery", () => (open = undefined));
  for (const name of ["drawArrays", "drawArraysInstanced"]) {
    patch(name, function () {
      open?.targets.add(this.getParameter(GL.FRAMEBUFFER_BINDING));
    });
  }
  patch("getQueryParameter", (value, query, name) => {
    const record = records.get(query);
    if (name !== GL.QUERY_RESULT || !record) return value;
    return (record.reading ??= reading(value, { passes: record.targets.size, last: record.targets.has(null) }));
  });
}
