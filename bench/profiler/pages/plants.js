// A frame draws "ground", "sprites" and "compose". `?plant=` puts fill or mesh in the first, or overdraw, geometry
// or draw-calls in the second. `?weight=` multiplies what is planted, for a real GPU.

const query = new URLSearchParams(location.search);
const planted = (name, amount, otherwise) =>
  query.get("plant") === name ? Math.round(amount * Number(query.get("weight") ?? 1)) : otherwise;
export const octaves = planted("fill", 60, planted("mesh", 120, 1));
/** The ground is a grid of this many cells a side, of two triangles each. With 0 it is one triangle. */
export const cells = query.get("plant") === "mesh" ? 8 : 0;
export const layers = planted("overdraw", 80, 0);
export const triangles = planted("geometry", 60_000, 0);
export const draws = planted("draw-calls", 3000, 0);
export const spriteSize = layers > 0 ? 12 : triangles > 0 ? 0.002 : draws > 0 ? 0.03 : 0.5;

export const canvas = document.querySelector("canvas");
canvas.width = canvas.height = Math.round(128 * devicePixelRatio);
