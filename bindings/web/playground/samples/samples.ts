import type { SvgFile } from "../files/intake.js";
import { city } from "./city.js";

export interface Sample {
  readonly title: string;
  readonly shows: string;
  load(): Promise<SvgFile>;
}

async function fetched(name: string): Promise<SvgFile> {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`${name} cannot be loaded: the server answered ${String(response.status)}`);
  return { name, text: await response.text() };
}

export const SAMPLES: readonly Sample[] = [
  { title: "Geode", shows: "gradients", load: () => fetched("geode.svg") },
  { title: "City", shows: "heavy", load: () => Promise.resolve({ name: "city.svg", text: city() }) },
  { title: "Orrery", shows: "animated", load: () => fetched("orrery.svg") },
  { title: "Dusk", shows: "filters, text", load: () => fetched("dusk.svg") },
];
