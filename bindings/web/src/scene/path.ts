import { checkLength, finiteNumbers, groupsOf, itemName, type Numbers, offsetsInto } from "../arrays.js";
import { finite, mismatch, notNegative } from "../checks.js";

/** The steps of a path, and the coordinates that each takes. */
export const Verb = Object.freeze({
  /** x, y */
  move: 0,
  /** x, y */
  line: 1,
  /** The control point's x and y, then x, y */
  quad: 2,
  /** As `quad`, then a weight above 0 and up to 1 */
  conic: 3,
  /** Two control points, then x, y */
  cubic: 4,
  close: 5,
  /** As SVG's `A`: radiusX, radiusY, degrees, largeArc, sweep, x, y */
  arc: 6,
  /** A closed subpath: x, y, width, height, radiusX, radiusY */
  rect: 7,
  /** A closed subpath: x, y, radiusX, radiusY */
  ellipse: 8,
});

const COORDINATES_OF_VERB = [2, 2, 4, 5, 6, 0, 7, 6, 4];

/** Checked copies of the caller's arrays, so that C++ can trust them. `offsets` says where each path's verbs start. */
export interface PackedPaths {
  readonly verbs: Uint8Array;
  readonly coordinates: Float64Array;
  readonly offsets: Uint32Array;
}

function packVerbs(verbs: Numbers, coordinates: Numbers, offsets?: Numbers): PackedPaths {
  const { length } = finiteNumbers("verbs", verbs);
  let needed = 0;
  for (let index = 0; index < length; index++) {
    const taken = COORDINATES_OF_VERB[verbs[index] ?? -1];
    if (taken === undefined) throw mismatch(itemName("verbs", index), "a member of Verb", verbs[index]);
    needed += taken;
  }
  checkLength("coordinates", finiteNumbers("coordinates", coordinates), needed, "what the verbs take");
  return {
    verbs: new Uint8Array(verbs),
    coordinates: new Float64Array(coordinates),
    offsets: offsetsInto("offsets", offsets, length, "verbs"),
  };
}

/** A path for each run of points, which are closed if they are rings. */
function packRuns(coordinates: Numbers, name: string, runOffsets: Numbers | undefined, closed: boolean): PackedPaths {
  const points = groupsOf("coordinates", coordinates, ["x", "y"]).length / 2;
  const offsets = offsetsInto(name, runOffsets, points, "points");
  const verbs = new Uint8Array(points + offsets.length).fill(Verb.line);
  let [start, used] = [0, 0];
  offsets.forEach((end, index) => {
    if (end > start) {
      verbs[used] = Verb.move;
      used += end - start;
      if (closed) verbs[used++] = Verb.close;
    }
    start = end;
    offsets[index] = used;
  });
  return { verbs: verbs.subarray(0, used), coordinates: new Float64Array(coordinates), offsets };
}

/** Makes one path of each run of paths. */
function joined(paths: PackedPaths, name = "", runOffsets?: Numbers): PackedPaths {
  const runs = offsetsInto(name, runOffsets, paths.offsets.length - 1, "rings");
  return { ...paths, offsets: runs.map((path) => paths.offsets[path] ?? 0) };
}

/** A path of one `verb` for each group of `values`. `picks` says which member each coordinate is; others are `rest`. */
function packFigures(name: string, values: Numbers, layout: string[], verb: number, picks: number[], rest = 0) {
  const count = groupsOf(name, values, layout).length / layout.length;
  const taken = COORDINATES_OF_VERB[verb] ?? 0;
  const coordinates = new Float64Array(count * taken).fill(rest);
  for (let figure = 0; figure < count; figure++) {
    picks.forEach((member, place) => {
      const index = figure * layout.length + member;
      const value = values[index] ?? 0;
      // Sizes follow x and y.
      if (member >= 2 && value < 0) notNegative(itemName(name, index), value);
      coordinates[figure * taken + place] = value;
    });
  }
  const offsets = new Uint32Array(count + 1).map((_, index) => index);
  return { verbs: new Uint8Array(count).fill(verb), coordinates, offsets };
}

/** The outline of one shape. It is a plain value that belongs to no scene, and has copied the arrays it was made of. */
export class Path {
  /** @internal */
  readonly packed: PackedPaths;

  private constructor(packed: PackedPaths) {
    this.packed = packed;
  }

  /** `verbs` holds members of `Verb`, and `coordinates` what each takes, in turn. */
  static from(verbs: Numbers, coordinates: Numbers): Path {
    return new Path(packVerbs(verbs, coordinates));
  }

  /** Through x, y, x, y, ... `lineOffsets` cuts it into several lines: the first point of each, then the count. */
  static polyline(coordinates: Numbers, lineOffsets?: Numbers): Path {
    return new Path(joined(packRuns(coordinates, "lineOffsets", lineOffsets, false)));
  }

  /** The same, closed. A hole is a ring that runs the other way, or any inner ring under the rule "evenodd". */
  static polygon(coordinates: Numbers, ringOffsets?: Numbers): Path {
    return new Path(joined(packRuns(coordinates, "ringOffsets", ringOffsets, true)));
  }

  static rect(x: number, y: number, width: number, height: number, radius = 0): Path {
    const size = [notNegative("width", width), notNegative("height", height)];
    return Path.from([Verb.rect], [finite("x", x), finite("y", y), ...size, notNegative("radius", radius), radius]);
  }

  static circle(x: number, y: number, radius: number): Path {
    return Path.ellipse(x, y, notNegative("radius", radius), radius);
  }

  static ellipse(x: number, y: number, radiusX: number, radiusY: number): Path {
    const radii = [notNegative("radiusX", radiusX), notNegative("radiusY", radiusY)];
    return Path.from([Verb.ellipse], [finite("x", x), finite("y", y), ...radii]);
  }
}

/** The outlines of many shapes, in flat arrays. Offsets are as in Apache Arrow: where each starts, then the total. */
export class Paths {
  /** @internal */
  readonly packed: PackedPaths;

  private constructor(packed: PackedPaths) {
    this.packed = packed;
  }

  get length(): number {
    return this.packed.offsets.length - 1;
  }

  /** As `Path.from()`. `offsets` counts verbs. */
  static from(verbs: Numbers, coordinates: Numbers, offsets: Numbers): Paths {
    return new Paths(packVerbs(verbs, coordinates, offsets));
  }

  /** `lineOffsets` counts points. */
  static polylines(coordinates: Numbers, lineOffsets: Numbers): Paths {
    return new Paths(packRuns(coordinates, "lineOffsets", lineOffsets, false));
  }

  /** `ringOffsets` counts points, and `polygonOffsets` rings. Without those, each ring is a polygon. */
  static polygons(coordinates: Numbers, ringOffsets: Numbers, polygonOffsets?: Numbers): Paths {
    const rings = packRuns(coordinates, "ringOffsets", ringOffsets, true);
    return new Paths(polygonOffsets === undefined ? rings : joined(rings, "polygonOffsets", polygonOffsets));
  }

  /** x, y, width and height of each. */
  static rects(rects: Numbers, radius = 0): Paths {
    const layout = ["x", "y", "width", "height"];
    return new Paths(packFigures("rects", rects, layout, Verb.rect, [0, 1, 2, 3], notNegative("radius", radius)));
  }

  /** x, y and radius of each. */
  static circles(circles: Numbers): Paths {
    return new Paths(packFigures("circles", circles, ["x", "y", "radius"], Verb.ellipse, [0, 1, 2, 2]));
  }

  /** x, y, radiusX and radiusY of each. */
  static ellipses(ellipses: Numbers): Paths {
    const layout = ["x", "y", "radiusX", "radiusY"];
    return new Paths(packFigures("ellipses", ellipses, layout, Verb.ellipse, [0, 1, 2, 3]));
  }
}

/** A `Path`, or SVG path data such as "M0 0H10V10z". */
export type PathSource = Path | string;

/** What C++ reads paths from. */
export type NativePaths = readonly (PackedPaths | string)[];

export function packPath(name: string, path: unknown): PackedPaths | string {
  if (typeof path === "string") return path;
  if (path instanceof Path) return path.packed;
  throw mismatch(name, "a Path or a string of SVG path data", path);
}
