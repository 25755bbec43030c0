// Wraps the browser's own API before a page's scripts run, so that its use is counted from outside the package.

/** It leaves `spy` in the page. It runs there, so it can refer to nothing else in this file. */
export function installSpy() {
  const spy = (globalThis.spy = {
    calls: {},
    /** The buffers, textures and query sets that have not been destroyed. */
    alive: new Set(),
    devices: [],
    /** Async pipelines are held back until it settles. */
    gate: undefined,
    lastPut: undefined,
    /** The calls since the last take(), by name. */
    take() {
      const { calls } = spy;
      spy.calls = {};
      return calls;
    },
  });

  const wrap = (owner, name) => {
    const original = owner[name];
    owner[name] = function (...parameters) {
      spy.calls[name] = (spy.calls[name] ?? 0) + 1;
      const result = original.apply(this, parameters);
      if (["createBuffer", "createTexture", "createQuerySet"].includes(name)) spy.alive.add(result);
      if (name === "destroy") spy.alive.delete(this);
      if (name === "putImageData") spy.lastPut = parameters.slice(3);
      if (name === "requestDevice") result.then((device) => spy.devices.push(device));
      return name.endsWith("PipelineAsync") ? Promise.resolve(spy.gate).then(() => result) : result;
    };
  };

  const classes = ["GPUAdapter", "GPUBuffer", "GPUCanvasContext", "GPUDevice", "GPUQuerySet", "GPUQueue", "GPUTexture"];
  for (const { prototype } of classes.map((name) => globalThis[name]).filter(Boolean)) {
    for (const [name, { value }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value === "function" && name !== "constructor") wrap(prototype, name);
    }
  }
  wrap(globalThis, "requestAnimationFrame");
  wrap(CanvasRenderingContext2D.prototype, "putImageData");
}

/** A page with `spy`, and with the exports of page.js as `t`. */
export async function openSpiedPage(browser) {
  const page = await browser.open("/", { before: installSpy });
  await page.evaluate(async () => (globalThis.t = await import("/tests/views/page.js")));
  return page;
}
