/** Places each name at the first of its positions that is free. One that has none is left out. */
import type { NamedPlace } from '../../cartography/cartography.ts';
import { namedStems, type Stem } from '../../cartography/places.ts';
import { cellOf } from '../../core/coordinates.ts';
import { type Rect, sharedRect } from '../../core/grid.ts';
import { radians } from '../../core/math.ts';
import { distance } from '../../landforms/rivers/line.ts';
import type { River } from '../../landforms/rivers/river-map.ts';
import { INK, type Page } from './svg-page.ts';
import { escaped, hundredths, type PagePoint } from './svg-paths.ts';

/** The first so many towns are printed larger. */
const CITIES = 3;
const MARGIN = 10;

/** The middle of a label, and how far it is turned clockwise. */
type Position = readonly [x: number, y: number, turnDeg?: number];

/** No common serif face is wider. */
export function textWidth(text: string, size: number, spacing = 0): number {
  const ems = (letter: string): number =>
    /[ilj .,']/.test(letter)
      ? 0.36
      : /[ftrI]/.test(letter)
        ? 0.49
        : /[a-ln-vx-z\d]/.test(letter)
          ? 0.66
          : /[A-LN-VX-Z]/.test(letter)
            ? 0.88
            : 1.1;
  return [...text].reduce((sum, letter) => sum + size * ems(letter) + spacing, 0);
}

function boxAround([x, y, turnDeg = 0]: Position, length: number, depth: number): Rect {
  const [cos, sin] = [Math.cos, Math.sin].map((part) => Math.abs(part(radians(turnDeg))));
  const [width, height] = [length * cos + depth * sin, length * sin + depth * cos];
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/** Beside a point: east first, as is the custom, and then further off. */
function around([x, y]: PagePoint, length: number, depth: number, gaps: readonly number[]): Position[] {
  const ways = [
    [1, 0],
    [-1, 0],
    [1, -1],
    [1, 1],
    [-1, -1],
    [-1, 1],
    [0, -1],
    [0, 1],
  ];
  return gaps.flatMap((gap) =>
    ways.map(
      ([east, south]): Position => [x + east * (length / 2 + gap), y + south * (depth / 2 + (east ? 0.2 : 1) * gap)],
    ),
  );
}

/** Beside the straighter stretches of a river, the nearest to a point first. */
function along(page: Page, { points }: Stem, near: PagePoint, length: number, depth: number): Position[] {
  const spots = points.map((point) => page.spot(point));
  const found: { position: Position; cost: number }[] = [];
  for (let first = 0; first < spots.length; first += Math.ceil(spots.length / 80)) {
    const last = spots.findIndex((spot, index) => index > first && distance(spot, spots[first]) >= 0.8 * length);
    if (last < 0 || distance(spots[last], spots[first]) > 2 * length) continue;
    const [a, b] = [spots[first], spots[last]].sort((p, q) => p[0] - q[0]);
    const turn = Math.atan2(b[1] - a[1], b[0] - a[0]);
    const offsets = spots.slice(first, last).map(([x, y]) => (y - a[1]) * Math.cos(turn) - (x - a[0]) * Math.sin(turn));
    const [above, below] = [offsets.reduce((p, q) => Math.min(p, q)), offsets.reduce((p, q) => Math.max(p, q))];
    for (const aside of [above - 0.55 * depth, below + 0.55 * depth]) {
      const position: Position = [
        (a[0] + b[0]) / 2 - aside * Math.sin(turn),
        (a[1] + b[1]) / 2 + aside * Math.cos(turn),
        (180 * turn) / Math.PI,
      ];
      found.push({ position, cost: distance([position[0], position[1]], near) + 8 * Math.abs(aside) });
    }
  }
  return found.sort((p, q) => p.cost - q.cost).map(({ position }) => position);
}

/** `reserved` are boxes that no label may touch. */
export function labelsOf(
  page: Page,
  places: readonly NamedPlace[],
  rivers: readonly River[],
  reserved: readonly Rect[],
): { marks: string[]; labels: string[] } {
  const spotOf = ({ at }: NamedPlace): PagePoint => page.spot(cellOf(page.grid, at));
  const [taken, labels] = [[...reserved], [] as string[]];
  const isFree = (box: Rect): boolean =>
    Math.min(box.x, box.y, page.width - box.x - box.width, page.height - box.y - box.height) >= MARGIN &&
    !taken.some((other) => sharedRect(box, other));
  const label = (
    name: string,
    size: number,
    style: string,
    positions: (length: number, depth: number) => Position[],
    spacing = 0,
  ): void => {
    const [length, depth] = [textWidth(name, size, spacing), 1.35 * size];
    const position = positions(length, depth).find((own) => isFree(boxAround(own, length, depth)));
    if (!position) return;
    taken.push(boxAround(position, length, depth));
    const [x, y, turnDeg] = position.map((own) => hundredths(own as number));
    const turned = turnDeg ? ` transform="rotate(${turnDeg} ${x} ${y})"` : '';
    labels.push(
      `<text x="${x}" y="${hundredths(y + 0.33 * size)}" font-size="${size}"${style}${turned}>${escaped(name)}</text>`,
    );
  };

  const towns = places.filter(({ kind }) => kind === 'town');
  const marks = towns.map((town, index) => {
    const [[x, y], radius] = [spotOf(town).map(hundredths), index < CITIES ? 6 : 4.5];
    taken.push(boxAround([x, y], 2 * radius, 2 * radius));
    return `<circle id="site-${index + 1}" cx="${x}" cy="${y}" r="${radius}"><title>${escaped(town.name)}</title></circle>`;
  });
  for (const [index, town] of towns.entries())
    label(town.name, index < CITIES ? 21 : 16, '', (length, depth) =>
      around(spotOf(town), length, depth, [6.5, 14, 24]),
    );
  for (const range of places.filter(({ kind }) => kind === 'range')) {
    const positions = (length: number, depth: number): Position[] => [
      spotOf(range),
      ...around(spotOf(range), length / 2, depth, [6, 30, 60, 100]),
    ];
    label(range.name, 20, ` fill="${INK.range}" letter-spacing="4"`, positions, 4);
  }
  const stems = namedStems(page.grid, rivers, places);
  for (const river of places.filter(({ kind }) => kind === 'river')) {
    const stem = stems.find(({ place }) => place === river);
    label(river.name, 15, ` fill="${INK.coast}" font-style="italic"`, (length, depth) => [
      ...(stem ? along(page, stem, spotOf(river), length, depth) : []),
      ...around(spotOf(river), length, depth, [4, 16]),
    ]);
  }
  return { marks, labels };
}
