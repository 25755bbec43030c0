// Makes a map of an imaginary city, with a path for each of its tens of thousands of buildings.

type Point = readonly [x: number, y: number];
/** A rectangle of the street grid, before that is bent. */
type Plot = readonly [left: number, top: number, right: number, bottom: number];

const WIDTH = 3000;
const HEIGHT = 1800;
const CENTRES: readonly (readonly [x: number, y: number, reach: number])[] = [
  [1380, 760, 1],
  [2380, 1240, 0.5],
  [520, 1330, 0.36],
  [2350, 330, 0.3],
];
/** From the old town outwards. */
const COLOURS = [
  "#fff3d0",
  "#ffd98a",
  "#ffb070",
  "#ff8a80",
  "#f266b0",
  "#c45ce0",
  "#9160f0",
  "#6a66e8",
  "#4a7ad0",
  "#2f7fa8",
  "#24627f",
];

/** Park and Miller's generator, so that the city is the same each time. */
function randomNumbers(): () => number {
  let state = 20_240_611;
  return () => (state = (state * 48_271) % 0x7fff_ffff) / 0x7fff_ffff;
}

function bend([x, y]: Point): Point {
  return [
    x + 110 * Math.sin(y / 370 + x / 900) + 26 * Math.sin(y / 130 - x / 310),
    y + 120 * Math.sin(x / 430 - y / 1100 + 1) + 24 * Math.sin(x / 150 + y / 270),
  ];
}

function riverY(x: number): number {
  return 1150 - x * 0.13 + 190 * Math.sin(x / 340 + 0.6) + 60 * Math.sin(x / 140);
}

function distanceToRiver([x, y]: Point): number {
  return Math.abs(y - riverY(x)) / Math.hypot(1, riverY(x + 0.5) - riverY(x - 0.5));
}

/** 0 in the old town, and about 1 at the city's edge. */
function remoteness([x, y]: Point): number {
  return Math.min(
    ...CENTRES.map(([cx, cy, reach]) => Math.hypot(x - cx, y - cy) / (1350 * reach) + (1 - reach) * 0.25),
  );
}

function middle([left, top, right, bottom]: Plot): Point {
  return bend([(left + right) / 2, (top + bottom) / 2]);
}

function longerSide([left, top, right, bottom]: Plot): number {
  return Math.max(right - left, bottom - top);
}

function coordinates(points: readonly Point[]): string {
  return points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(" ");
}

function outline([left, top, right, bottom]: Plot): string {
  const corners: Point[] = [
    [left, top],
    [right, top],
    [right, bottom],
    [left, bottom],
  ];
  return `M${coordinates(corners.map(bend))}Z`;
}

export function city(): string {
  const random = randomNumbers();
  const parks: string[] = [];
  const buildings: string[] = [];

  /** Halves a plot across its longer side, with a gap between, until the pieces are short enough. */
  const divide = (plot: Plot, most: number, gap: number): Plot[] => {
    const [left, top, right, bottom] = plot;
    if (longerSide(plot) <= most) return [plot];
    const share = 0.35 + 0.3 * random();
    const [x, y] = [left + (right - left) * share, top + (bottom - top) * share];
    const halves: Plot[] =
      right - left > bottom - top
        ? [
            [left, top, x - gap / 2, bottom],
            [x + gap / 2, top, right, bottom],
          ]
        : [
            [left, top, right, y - gap / 2],
            [left, y + gap / 2, right, bottom],
          ];
    return halves.flatMap((half) => divide(half, most, gap));
  };

  const districts = divide([-200, -200, WIDTH + 200, HEIGHT + 200], 420, 13);
  for (const block of districts.flatMap((district) => divide(district, 48 + 50 * remoteness(middle(district)), 5))) {
    const [x, y] = middle(block);
    if (x < -40 || x > WIDTH + 40 || y < -40 || y > HEIGHT + 40) continue;
    const age = remoteness([x, y]) + (random() - 0.5) * 0.16;
    if (random() < 0.035 && distanceToRiver([x, y]) > 100) {
      parks.push(`<path d="${outline(block)}"/>`);
      continue;
    }
    for (const lot of divide(block, 9 + 5 * age + 4 * random(), 1.1)) {
      if (distanceToRiver(middle(lot)) < 56 || random() < 0.04 + 0.5 * age ** 3) continue;
      const shade = Math.round((age + (random() - 0.5) * 0.22) * (COLOURS.length - 1));
      buildings.push(
        `<path d="${outline(lot)}" fill="${COLOURS.at(Math.min(Math.max(shade, 0), COLOURS.length - 1)) ?? ""}"/>`,
      );
    }
  }

  const river = Array.from({ length: WIDTH / 10 + 11 }, (_, step): Point => [step * 10 - 50, riverY(step * 10 - 50)]);
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${String(WIDTH)} ${String(HEIGHT)}">
<title>An imaginary city of ${buildings.length.toLocaleString("en")} buildings</title>
<desc>Each building is a path of its own, coloured by its distance from the old town.</desc>
<rect width="100%" height="100%" fill="#0d0b20"/>
<path id="river" fill="none" stroke="#15295a" stroke-width="84" stroke-linejoin="round" d="M${coordinates(river)}"/>
<g id="parks" fill="#12403f">
${parks.join("\n")}
</g>
<g id="buildings">
${buildings.join("\n")}
</g>
</svg>
`;
}
