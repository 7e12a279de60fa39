/**
 * One land mass, cut into continents. A rift swings its two sides apart about a hinge beyond one end of the cut, so
 * their coasts still fit. A suture leaves them joined and closing, and a rift valley joined and opening.
 */
import { type Quatd, quatd, vec3d } from 'wgpu-matrix';
import type { YieldToPage } from '../../compute/scheduler.ts';
import { randomStream } from '../../core/hash.ts';
import { heading, type PlateGrid, type Vector } from './plate-grid.ts';

export type Cut = 'rift' | 'suture' | 'valley';

export interface Breakup {
  /** Of the map's area. */
  readonly landShare: number;
  /** Each makes one more plate. */
  readonly cuts: readonly Cut[];
  /** Fragments that break off as islands. */
  readonly splinters: number;
  /** How many lobes and gaps the land mass has across a unit. */
  readonly lobes: number;
}

export interface Fragment {
  /** Where it lay in the land mass. */
  cells: number[];
  /** From there to where it is now. */
  turn: Quatd;
  readonly plate: number;
}

export interface Continents {
  readonly fragments: readonly Fragment[];
  /** Each plate's axis of rotation, as long as its rate. */
  readonly angularVelocities: readonly Vector[];
  /** The plate of each cell of continental crust, and −1 in the ocean. */
  readonly owners: Int8Array;
}

/** Land keeps this far from the edge. */
export const MARGIN = 0.035;
/** The most that the middle of a rift opens to each side. A planet has room for twice as much. */
const MAX_SWING = 0.11;
const SWING_STEPS = 20;
/** The share of a fragment that may ride up on others. */
const MAX_OVERLAP = 0.03;

function landMass(plateGrid: PlateGrid, { landShare, lobes }: Breakup, seed: number): (index: number) => boolean {
  if (landShare >= 1) return () => true;
  const form = plateGrid.field((point) => {
    const warped = plateGrid.warp(point, 1.3 * lobes, 0.22 / lobes, seed + 1);
    // An oval that fits the map. A planet's leaves room at the poles.
    const [x, y] = plateGrid.locate(point);
    const round =
      1 - 2.3 * Math.hypot(x / plateGrid.width - 0.5, (plateGrid.wrap ? 1.15 : 1) * (y / plateGrid.height - 0.5));
    return (
      (plateGrid.wrap ? 2 : 1.1) * round +
      (0.3 + 0.14 * lobes) * plateGrid.noise(warped, lobes, 6, seed, 0.56) -
      2 * (1 - plateGrid.fade(point, 3 * MARGIN)) ** 2
    );
  });
  const level = plateGrid.levelFor(landShare, (index, level) => form[index] > level, -6, 4);
  return (index) => form[index] > level;
}

class Drift {
  readonly fragments: Fragment[];
  readonly angularVelocities: Vector[] = [vec3d.create()];
  /** The fragment that each cell of the land mass went to. */
  private readonly origins: Int8Array;

  constructor(
    private readonly plateGrid: PlateGrid,
    isLand: (index: number) => boolean,
    private readonly random: () => number,
    private readonly seed: number,
  ) {
    this.origins = new Int8Array(plateGrid.points.length).map((_, index) => (isLand(index) ? 0 : -1));
    this.fragments = [{ cells: [...plateGrid.points.keys()].filter(isLand), turn: quatd.identity(), plate: 0 }];
  }

  covers(id: number, point: Vector): boolean {
    const before = vec3d.transformQuat(point, quatd.conjugate(this.fragments[id].turn));
    return (
      (this.plateGrid.wrap || this.plateGrid.inset(before) >= 0) && this.origins[this.plateGrid.indexAt(before)] === id
    );
  }

  cut(kind: Cut | 'splinter'): void {
    const { plateGrid, random, fragments, angularVelocities } = this;
    const weights = fragments.map(({ cells }) => cells.length * (kind === 'splinter' ? random() : 1));
    const id = weights.indexOf(Math.max(...weights));
    const parent = fragments[id];
    if (parent.cells.length < 40) return;
    const points = parent.cells.map((index) => plateGrid.points[index]);
    const centre = vec3d.normalize(points.reduce((sum, point) => vec3d.add(sum, point, sum), vec3d.create()));
    // Of a few ways to cut, a range takes the longest and a rift the shortest.
    const spread = (way: Vector): number => points.reduce((sum, point) => sum + vec3d.dot(point, way) ** 2, 0);
    const ways = [0, 1, 2].map(() => heading(centre, 2 * Math.PI * random())).sort((a, b) => spread(a) - spread(b));
    const across = ways[kind === 'suture' ? 0 : 2];
    const size = Math.sqrt(spread(ways[1]) / points.length) / plateGrid.unit;
    const seed = this.seed + 32 * fragments.length;
    const sides = points.map(
      (point) => vec3d.dot(point, across) / plateGrid.unit + size * plateGrid.noise(point, 0.42 / size, 6, seed, 0.54),
    );
    const share = kind === 'splinter' ? 0.03 + 0.06 * random() : 0.3 + 0.2 * random();
    const level = sides.toSorted((a, b) => b - a)[Math.floor(share * sides.length)];

    const along = vec3d.scale(vec3d.cross(centre, across), random() < 0.5 ? 1 : -1);
    const crack = points
      .filter((_, i) => Math.abs(sides[i] - level) <= plateGrid.cell)
      .sort((a, b) => vec3d.dot(a, along) - vec3d.dot(b, along));
    const [first, middle, last] = [0, crack.length >> 1, crack.length - 1].map((i) => crack[i]);
    const hinge = plateGrid.walk(last, along, (0.15 + 0.8 * random()) * plateGrid.between(first, last) + 0.02);
    // About this axis, the middle of the crack moves across at a speed of 1.
    const axis = vec3d.scale(
      hinge,
      Math.sign(vec3d.dot(vec3d.cross(hinge, middle), across)) / vec3d.length(vec3d.cross(hinge, middle)),
    );

    const child = {
      cells: parent.cells.filter((_, i) => sides[i] > level),
      turn: parent.turn,
      plate: kind === 'splinter' ? parent.plate : angularVelocities.length,
    };
    parent.cells = parent.cells.filter((_, i) => sides[i] <= level);
    for (const index of child.cells) this.origins[index] = fragments.length;
    fragments.push(child);
    const now = vec3d.transformQuat(axis, parent.turn);
    if (kind !== 'splinter') {
      const speed = { rift: 0.45, valley: 0.3, suture: -0.6 }[kind] * (0.8 + 0.4 * random());
      angularVelocities.push(vec3d.addScaled(angularVelocities[parent.plate], now, speed));
      angularVelocities[parent.plate] = vec3d.addScaled(angularVelocities[parent.plate], now, -speed);
    }
    if (kind === 'rift' || kind === 'splinter')
      this.swing(fragments.length - 1, now, id, kind === 'rift' ? 1 : 0.3 + 0.4 * random());
    if (kind === 'rift') this.swing(id, vec3d.negate(now), fragments.length - 1, 1);
  }

  /** Turns a fragment for as long as it stays on the map, and mostly clear of all but its `twin`. */
  private swing(id: number, axis: Vector, twin: number, most: number): void {
    const { plateGrid, fragments } = this;
    const fragment = fragments[id];
    const every = Math.ceil(fragment.cells.length / 1500);
    const probes = fragment.cells.filter((_, i) => i % every === 0).map((index) => plateGrid.points[index]);
    const others = [...fragments.keys()].filter((other) => other !== id && other !== twin);
    const angle =
      Math.min(most * (plateGrid.wrap ? 2 : 1) * MAX_SWING * plateGrid.unit * vec3d.length(axis), 0.8) / SWING_STEPS;
    const step = quatd.fromAxisAngle(vec3d.normalize(axis), angle);
    const placed = (turn: Quatd): Vector[] => probes.map((point) => vec3d.transformQuat(point, turn));
    const insetOf = (points: Vector[]): number => Math.min(...points.map((point) => plateGrid.inset(point)));
    const least = Math.min(MARGIN, insetOf(placed(fragment.turn)));
    for (let taken = 0; taken < SWING_STEPS && least > 2 * plateGrid.cell; taken++) {
      const turn = quatd.multiply(step, fragment.turn);
      const points = placed(turn);
      const overlap = points.filter((point) => others.some((other) => this.covers(other, point))).length;
      if (insetOf(points) < least || overlap > MAX_OVERLAP * points.length) return;
      fragment.turn = turn;
    }
  }
}

export async function breakUp(
  plateGrid: PlateGrid,
  breakup: Breakup,
  seed: number,
  pause: YieldToPage,
): Promise<Continents> {
  const drift = new Drift(plateGrid, landMass(plateGrid, breakup, seed), randomStream(seed, 1), seed);
  // Rifts come first, so that the two sides of a suture are never parted.
  const kinds: (Cut | 'splinter')[] = [
    ...breakup.cuts.filter((cut) => cut === 'rift'),
    ...Array<'splinter'>(breakup.landShare < 1 ? breakup.splinters : 0).fill('splinter'),
    ...breakup.cuts.filter((cut) => cut !== 'rift'),
  ];
  for (const kind of kinds) {
    await pause();
    drift.cut(kind);
  }
  const { fragments, angularVelocities } = drift;
  const owners = Int8Array.from(
    plateGrid.points,
    (point) => fragments.find((_, id) => drift.covers(id, point))?.plate ?? -1,
  );
  return { fragments, angularVelocities, owners };
}
