// C++ cannot wait. When it asks for something that has to be loaded, it is told that there is none, and the load
// is noted here. Its caller awaits what was noted, and tries again.

let noted: Set<Promise<unknown>> | undefined;

/** For the functions that C++ calls. */
export function want(arrival: Promise<unknown>): void {
  // Whoever awaits it hears of a failure. There may be no one.
  arrival.catch(() => undefined);
  noted?.add(arrival);
}

/** Runs `call`, and adds to `wanted` all that it asked for in vain, even if it throws. */
export function notingWanted<T>(wanted: Set<Promise<unknown>>, call: () => T): T {
  const outer = noted;
  noted = wanted;
  try {
    return call();
  } finally {
    noted = outer;
  }
}
