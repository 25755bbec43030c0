// Puts the readings of lying_timers.js in place of WebGPU's. It takes timestamps to come in pairs, and a frame with
// one pair to be timed whole.

import { reading, timers } from "./lying_timers.js";

const PASSES = 3;
const holdsStamps = new WeakSet();

function after(prototype, name, change) {
  const original = prototype[name];
  prototype[name] = function (...parameters) {
    return change(original.apply(this, parameters), this, ...parameters);
  };
}

function falsify(stamps) {
  const pairs = stamps.length / 2;
  let clock = 0n;
  for (let pair = 0; pair < pairs; pair++) {
    const elapsedNs = Number(stamps[2 * pair + 1] - stamps[2 * pair]);
    const readNs = reading(elapsedNs, { passes: pairs === 1 ? PASSES : 1, last: pair === pairs - 1 });
    stamps.set([clock, (clock += BigInt(readNs))], 2 * pair);
  }
}

if (timers === "removed") {
  after(GPUSupportedFeatures.prototype, "has", (has, _features, name) => has && name !== "timestamp-query");
} else if (timers !== "honest") {
  after(GPUCommandEncoder.prototype, "resolveQuerySet", (_, _encoder, _set, _first, _count, to) => {
    holdsStamps.add(to);
  });
  after(GPUCommandEncoder.prototype, "copyBufferToBuffer", (_, _encoder, from, _offset, to) => {
    if (holdsStamps.has(from)) holdsStamps.add(to);
  });
  after(GPUBuffer.prototype, "getMappedRange", (range, buffer) => {
    if (holdsStamps.has(buffer)) falsify(new BigUint64Array(range));
    return range;
  });
}
