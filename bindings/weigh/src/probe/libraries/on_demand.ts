// MapLibre and deck.gl, which draw only when something has changed: how to make them repaint, and their layers' names.

import { watchConstruction } from "./instances.js";
import { addNames, programNames, type Scope } from "./scopes.js";

interface Layer {
  id?: unknown;
  isLoaded?: boolean;
  _drawLayer?: unknown;
}

interface MapLibreMap {
  style?: unknown;
  painter?: { renderLayer?: unknown; programCache?: { programs?: Map<string, unknown> } };
  isStyleLoaded?: () => unknown;
  triggerRepaint?: () => void;
}

interface Deck {
  _needsRedraw?: unknown;
  layerManager?: { getLayers?: () => Layer[] } | null;
}

const maps: MapLibreMap[] = [];
const decks: Deck[] = [];

function layerScope(layer: Layer | undefined): Scope | undefined {
  return typeof layer?.id === "string" ? { kind: "draw", name: layer.id } : undefined;
}

/** MapLibre keeps the variants of a program in nested maps and arrays. */
function nameVariants(name: string, variants: unknown): void {
  if (variants instanceof Map || Array.isArray(variants)) {
    for (const each of variants.values()) nameVariants(name, each);
    return;
  }
  const program = (variants as { program?: unknown } | undefined)?.program;
  if (program instanceof WebGLProgram) programNames.set(program, name.replace(/\/.*/, ""));
}

export function watchOnDemandLibraries(): void {
  watchConstruction("_canvasContainer", (map) => "triggerRepaint" in map && maps.push(map as MapLibreMap));
  watchConstruction("deckPicker", (deck) => "redraw" in deck && decks.push(deck as Deck));
  addNames((nameCalls) => {
    for (const { painter } of maps) {
      nameCalls(painter, "renderLayer", (_self, _painter, _tiles, layer?: Layer) => layerScope(layer));
      for (const [name, variants] of painter?.programCache?.programs ?? []) nameVariants(name, variants);
    }
    for (const deck of decks) nameCalls(deck.layerManager?.getLayers?.()[0], "_drawLayer", layerScope);
  });
}

export interface OnDemandLibrary {
  name: string;
  /** It is waiting for data, perhaps from a worker, where the probe sees nothing. */
  loading: boolean;
  /** It adds nothing to a frame that would have been drawn anyway. */
  repaint: () => void;
}

function ofMap(map: MapLibreMap): OnDemandLibrary {
  return { name: "MapLibre", loading: map.isStyleLoaded?.() === false, repaint: () => map.triggerRepaint?.() };
}

function ofDeck(deck: Deck): OnDemandLibrary {
  const loading = deck.layerManager?.getLayers?.().some((layer) => layer.isLoaded === false) ?? false;
  return { name: "deck.gl", loading, repaint: () => void (deck._needsRedraw = "druse-weigh") };
}

/** The maps and decks that have started and have not been removed. */
export function onDemandLibraries(): OnDemandLibrary[] {
  return [...maps.filter((map) => map.style).map(ofMap), ...decks.filter((deck) => deck.layerManager).map(ofDeck)];
}
