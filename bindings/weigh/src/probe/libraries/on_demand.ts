// MapLibre and deck.gl, which draw only when something has changed: how to make them repaint, and their layers' names.

import { watchConstruction } from "./instances.js";
import { addNames, type Scope } from "./scopes.js";

interface Layer {
  id?: unknown;
  _drawLayer?: unknown;
}

interface MapLibreMap {
  style?: unknown;
  painter?: { renderLayer?: unknown };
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

export function watchOnDemandLibraries(): void {
  watchConstruction("_canvasContainer", (map) => "triggerRepaint" in map && maps.push(map as MapLibreMap));
  watchConstruction("deckPicker", (deck) => "redraw" in deck && decks.push(deck as Deck));
  addNames((nameCalls) => {
    for (const { painter } of maps) {
      nameCalls(painter, "renderLayer", (_self, _painter, _tiles, layer?: Layer) => layerScope(layer));
    }
    for (const deck of decks) nameCalls(deck.layerManager?.getLayers?.()[0], "_drawLayer", layerScope);
  });
}

/** The maps and decks that are alive. Repainting one that would have drawn anyway adds nothing to its frame. */
export function onDemandLibraries(): { name: string; repaint: () => void }[] {
  return [
    ...maps.filter((map) => map.style).map((map) => ({ name: "MapLibre", repaint: () => map.triggerRepaint?.() })),
    ...decks
      .filter((deck) => deck.layerManager)
      .map((deck) => ({ name: "deck.gl", repaint: () => void (deck._needsRedraw = "druse-weigh") })),
  ];
}
