/** Divides the whole map into plates, and finds how they move against each other at every point of their boundaries. */
import { vec3d } from 'wgpu-matrix';
import { randomStream } from '../../core/hash.ts';
import { mix, smoothstep } from '../../core/math.ts';
import { blur, columnOn } from '../../core/raster.ts';
import type { Continents } from './continents.ts';
import { axesAt, heading, type PlateGrid, type Vector } from './plate-grid.ts';

export interface Plates {
  /** Each cell's plate. The continents' come first. */
  readonly ids: Uint8Array;
  readonly angularVelocities: readonly Vector[];
  /** How far each cell is inside continental crust; negative in the ocean. */
  readonly crust: Float32Array;
}

/** A short piece of a boundary. */
export interface Edge {
  readonly at: Vector;
  readonly plates: readonly [number, number];
  /** From the first plate into the second. */
  readonly normal: Vector;
  readonly length: number;
  /** How fast the plates close here; negative where they part. About 1 for a strong collision. */
  readonly closing: number;
}

/** The ocean floor that a continent carries behind it. Ahead, its plate ends at its shelf. */
const WAKE = 0.13;
/** A boundary's direction is taken over this many cells. */
const NORMAL_CELLS = 5;

export function velocity(
  { angularVelocities }: Pick<Plates, 'angularVelocities'>,
  plate: number,
  point: Vector,
): Vector {
  return vec3d.cross(angularVelocities[plate], point);
}

export function dividePlates(
  plateGrid: PlateGrid,
  continents: Continents,
  oceanPlates: number,
  belt: number,
  seed: number,
): Plates {
  const { owners } = continents;
  const { points } = plateGrid;
  const random = randomStream(seed, 2);
  const shore = plateGrid.nearest((index) => owners[index] >= 0);
  const crust = plateGrid.depthIn((index) => owners[index] >= 0);
  const ocean = [...points.keys()].filter(
    (index) => owners[index] < 0 && plateGrid.rowWidth(Math.floor(index / plateGrid.width)) > 0.4,
  );

  const angularVelocities = [...continents.angularVelocities];
  const centres: Vector[] = [];
  for (let count = 0; count < oceanPlates && ocean.length > 0; count++) {
    const clearance = (index: number): number =>
      Math.min(-2 * crust[index], ...centres.map((centre) => plateGrid.between(centre, points[index])));
    const [home] = Array.from({ length: 12 }, () => ocean[Math.floor(random() * ocean.length)]).sort(
      (a, b) => clearance(b) - clearance(a),
    );
    const centre = points[home];
    // Ocean floor tends to run towards land, where it sinks.
    const landward = vec3d.normalize(vec3d.subtract(points[Math.max(shore[home], 0)], centre));
    const way = vec3d.addScaled(vec3d.scale(heading(centre, 2 * Math.PI * random()), 0.6), landward, 0.35);
    centres.push(centre);
    angularVelocities.push(
      vec3d.addScaled(vec3d.cross(centre, way), centre, ((random() - 0.5) * 1.2) / Math.min(plateGrid.unit, 1)),
    );
  }

  const trailing = plateGrid.field((point, index) => {
    if (owners[index] >= 0 || shore[index] < 0) return 0;
    const outward = vec3d.normalize(vec3d.subtract(point, points[shore[index]]));
    return -vec3d.dot(outward, velocity({ angularVelocities }, owners[shore[index]], point));
  });
  const wake = blur(plateGrid, trailing, 5);
  const ids = Uint8Array.from(points, (point, index) => {
    if (owners[index] >= 0) return owners[index];
    const warped = plateGrid.warp(point, 3, 0.1, seed + 3);
    const carried = mix(
      0.3 * belt,
      WAKE * (1 + 0.6 * plateGrid.noise(point, 5, 3, seed + 4)),
      smoothstep(0, 0.25, wake[index]),
    );
    if (shore[index] >= 0 && (-crust[index] < carried || centres.length === 0)) return owners[shore[index]];
    const gaps = centres.map((centre) => vec3d.distanceSq(centre, warped));
    return continents.angularVelocities.length + gaps.indexOf(Math.min(...gaps));
  });
  return { ids, angularVelocities, crust };
}

export function findEdges(plateGrid: PlateGrid, plates: Plates): Edge[] {
  const { width, height, points } = plateGrid;
  const { ids } = plates;
  const faces: Omit<Edge, 'closing'>[] = [];
  const byCell = new Map<number, typeof faces>();
  for (const [index, at] of points.entries()) {
    const [x, y] = [index % width, Math.floor(index / width)];
    for (const [axis, other] of [
      y * width + columnOn(plateGrid, x + 1),
      Math.min(y + 1, height - 1) * width + x,
    ].entries()) {
      if (ids[other] === ids[index]) continue;
      const rising = ids[other] > ids[index];
      const { east, north } = axesAt(at);
      const face = {
        at,
        plates: rising ? ([ids[index], ids[other]] as const) : ([ids[other], ids[index]] as const),
        normal: vec3d.scale(axis ? north : east, rising === (axis === 0) ? 1 : -1),
        length: plateGrid.cell * (axis ? plateGrid.rowWidth(y) : 1),
      };
      faces.push(face);
      byCell.set(index, [...(byCell.get(index) ?? []), face]);
    }
  }
  return faces.map(({ at, plates: pair, normal: own, length }) => {
    const sum = vec3d.scale(own, 1e-9);
    plateGrid.around(at, NORMAL_CELLS * plateGrid.cell, (index) => {
      for (const face of byCell.get(index) ?? []) {
        if (face.plates[0] === pair[0] && face.plates[1] === pair[1])
          vec3d.addScaled(sum, face.normal, face.length, sum);
      }
    });
    const normal = vec3d.length(sum) > 1e-4 ? vec3d.normalize(sum) : own;
    const closing = vec3d.dot(normal, vec3d.subtract(velocity(plates, pair[0], at), velocity(plates, pair[1], at)));
    // A staircase of faces is longer than the line that it follows.
    return { at, plates: pair, normal, length: length * Math.max(vec3d.dot(own, normal), 0), closing };
  });
}
