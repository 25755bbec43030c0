export function count(value: number): string {
  return Math.round(value).toLocaleString("en");
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Browsers round their clocks to 0.1 ms or worse, so more digits would say nothing. */
export function milliseconds(value: number): string {
  return value < 99.95 ? value.toFixed(1) : count(value);
}

export function bytes(value: number): string {
  if (value < 1e3) return `${count(value)} B`;
  return value < 1e6 ? `${count(value / 1e3)} kB` : `${(value / 1e6).toFixed(1)} MB`;
}

export function px(value: number): string {
  return `${String(value)}px`;
}
