/**
 * A bay is water that a disc cannot reach when it is rolled along the coast. Discs of each size find bays of their own,
 * from coves to gulfs. Such a pocket counts if it is deep for its width and opens one way, which a strait does not.
 */
import type { CellPoint } from '../../core/grid.ts';
import { STEP_X, STEP_Y } from '../../drainage/routes.ts';
import type { Coast } from './coast.ts';
import { distanceTo } from './distance.ts';
import type { Land } from './land.ts';
import { angleOf, distance, type MetrePoint } from './line.ts';

/** In the coast's cells. */
const LEAST_RADIUS = 3;
const LEAST_DEPTH = 2.5;
/** Depth over mean width. A bight a sixth as deep as it is wide just passes. */
const LEAST_DEPTH_RATIO = 0.25;
/** How well the ways from the head to the open water must agree, where 1 is wholly. */
const LEAST_AGREEMENT = 0.6;
/** A cove this far into a larger bay is that bay's head. */
const HEAD_SHARE = 0.7;

export interface Bay {
  /** The water at its inner end. */
  readonly head: CellPoint;
  /** The middle of its opening. */
  readonly mouth: CellPoint;
  /** The way that it opens, clockwise from the north. */
  readonly axisDeg: number;
  /** At its head: from 0 on an open shore to 1 where no waves come. */
  readonly shelter: number;
  readonly areaM2: number;
}

/** A bay by place, so that it can be used on the same map at another size. */
export interface Inlet extends Pick<Bay, 'shelter' | 'areaM2'> {
  readonly head: MetrePoint;
  readonly mouth: MetrePoint;
  /** As `toward` takes it. */
  readonly axis: number;
}

/** The cells of one pocket, with how far by water each lies from the open sea. `depths` is 0 outside all pockets. */
function gatherPocket(coast: Coast, open: Uint8Array, depths: Float32Array, first: number): number[] {
  const { width, height, clearance } = coast;
  const eachBeside = (cell: number, visit: (other: number, step: number) => void): void => {
    for (let k = 0; k < 8; k++) {
      const x = (cell % width) + STEP_X[k];
      const y = Math.floor(cell / width) + STEP_Y[k];
      if (x < 0 || y < 0 || x >= width || y >= height || clearance[y * width + x] === 0) continue;
      visit(y * width + x, k & 1 ? Math.SQRT2 : 1);
    }
  };
  const cells = [first];
  const queue: number[] = [];
  depths[first] = Infinity;
  for (const cell of cells) {
    eachBeside(cell, (other) => {
      if (open[other] && depths[cell] !== 1) {
        depths[cell] = 1;
        queue.push(cell);
      } else if (!open[other] && depths[other] === 0) {
        depths[other] = Infinity;
        cells.push(other);
      }
    });
  }
  for (const cell of queue) {
    eachBeside(cell, (other, step) => {
      if (depths[other] <= depths[cell] + step + 0.01) return;
      depths[other] = depths[cell] + step;
      queue.push(other);
    });
  }
  return cells;
}

function inletOf(coast: Coast, cells: readonly number[], depths: Float32Array, depth: number): Inlet | undefined {
  if (depth < LEAST_DEPTH || depth === Infinity || depth * depth < LEAST_DEPTH_RATIO * cells.length) return undefined;
  const centre = (of: readonly number[], weight: (cell: number) => number = () => 1): MetrePoint => {
    let [x, y, sum] = [0, 0, 0];
    for (const cell of of) {
      const [place, own] = [coast.placeOf(cell), weight(cell)];
      [x, y, sum] = [x + own * place[0], y + own * place[1], sum + own];
    }
    return [x / sum, y / sum];
  };
  const inner = cells.filter((cell) => depths[cell] >= 0.8 * depth && coast.clearance[cell] < 1.5);
  if (inner.length === 0) return undefined;
  const middle = centre(inner);
  const head = inner
    .map((cell) => coast.placeOf(cell))
    .reduce((best, place) => (distance(place, middle) < distance(best, middle) ? place : best));
  if (!coast.land.isSea(coast.land.cellAt(head))) return undefined;

  const opening = cells.filter((cell) => depths[cell] === 1);
  const ways = opening.map((cell) => angleOf(head, coast.placeOf(cell)));
  const [east, south] = [Math.cos, Math.sin].map((part) => ways.reduce((sum, way) => sum + part(way), 0));
  if (Math.hypot(east, south) < LEAST_AGREEMENT * opening.length) return undefined;
  const mouth = centre(opening);
  const body = centre(cells, (cell) => depths[cell] ** 3);
  const areaM2 = (cells.length * coast.land.scale.extentM ** 2) / coast.land.heights.length;
  return { head, mouth, axis: angleOf(body, mouth), shelter: coast.shelterAt(head), areaM2 };
}

/** The larger and the more sheltered come first. */
export function findInlets(coast: Coast): Inlet[] {
  const { clearance } = coast;
  if (!coast.land.boundary.sea) return [];
  let inlets: Inlet[] = [];
  for (let doublings = Math.floor(Math.log2(coast.margin / LEAST_RADIUS)); doublings >= 0; doublings--) {
    const radius = coast.margin / 2 ** doublings;
    const open = new Uint8Array(clearance.length);
    for (let i = 0; i < open.length; i++) open[i] = clearance[i] >= radius ? 1 : 0;
    const away = distanceTo(coast, open);
    for (let i = 0; i < open.length; i++) open[i] = away[i] <= radius ? 1 : 0;
    const depths = new Float32Array(clearance.length);
    for (let first = 0; first < open.length; first++) {
      if (open[first] || clearance[first] === 0 || depths[first] > 0) continue;
      const cells = gatherPocket(coast, open, depths, first);
      const depth = cells.reduce((most, cell) => Math.max(most, depths[cell]), 0);
      const inlet = inletOf(coast, cells, depths, depth);
      if (!inlet) continue;
      const innermost = new Set(cells.filter((cell) => depths[cell] >= HEAD_SHARE * depth));
      inlets = [...inlets.filter(({ head }) => !innermost.has(coast.indexOf(head))), inlet];
    }
  }
  const merit = ({ areaM2, shelter }: Inlet): number => areaM2 ** 0.25 * (0.3 + shelter);
  return inlets.sort((a, b) => merit(b) - merit(a));
}

export function bayOf(land: Land, { head, mouth, axis, shelter, areaM2 }: Inlet): Bay {
  const axisDeg = ((axis * 180) / Math.PI + 450) % 360;
  return { head: land.toPoint(head), mouth: land.toPoint(mouth), axisDeg, shelter, areaM2 };
}
