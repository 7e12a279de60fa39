/** What the plates' motion builds. Each piece of a boundary adds bells beside it, as high and as wide as it is strong. */
import { vec3d } from 'wgpu-matrix';
import type { YieldToPage } from '../../compute/scheduler.ts';
import { randomStream } from '../../core/hash.ts';
import type { PlateGrid } from './plate-grid.ts';
import { type Edge, type Plates, velocity } from './plates.ts';

/** Each is about 1 where it is fully formed. */
export type Features = Record<
  'ranges' | 'plateaus' | 'trenches' | 'arcs' | 'ridges' | 'rifts' | 'volcanoes',
  Float32Array
>;

/** Slower boundaries only slide. */
const LEAST_CLOSING = 0.08;
/** The integral of a splat's bell across its radius. */
const BELL_WIDTH = 1.79;

/** +1 if the second plate rides over the first, and −1 if the first does: the side with more continent on it. */
export function overridingSide(
  plateGrid: PlateGrid,
  { crust }: Plates,
  { at, normal }: Edge,
  belt: number,
): { side: number; continents: number } {
  const [behind, ahead] = [-1, 1].map(
    (way) => plateGrid.sample(crust, plateGrid.walk(at, normal, way * belt)) > -0.4 * belt,
  );
  return { side: ahead && !behind ? 1 : -1, continents: Number(behind) + Number(ahead) };
}

/** `belt` is the half-width of a strong range. */
export async function buildFeatures(
  plateGrid: PlateGrid,
  plates: Plates,
  edges: readonly Edge[],
  belt: number,
  hotspots: number,
  seed: number,
  pause: YieldToPage,
): Promise<Features> {
  const field = (): Float32Array => plateGrid.field();
  const features = {
    ranges: field(),
    plateaus: field(),
    trenches: field(),
    arcs: field(),
    ridges: field(),
    rifts: field(),
    volcanoes: field(),
  };
  for (const edge of edges) {
    const { at, normal, closing, length } = edge;
    if (Math.abs(closing) < LEAST_CLOSING) continue;
    await pause();
    const strength = Math.min(Math.abs(closing), 1.3);
    const reach = belt * (0.5 + 0.5 * strength) * (1 + 0.6 * plateGrid.noise(at, 0.22 / belt, 2, seed + 5));
    const { side, continents } = overridingSide(plateGrid, plates, edge, belt);
    const add = (values: Float32Array, offset: number, width: number, height: number): void => {
      const radius = Math.max(width * reach, 1.2 * plateGrid.cell);
      plateGrid.splat(
        values,
        plateGrid.walk(at, normal, side * offset * reach),
        radius,
        (height * length) / (BELL_WIDTH * radius),
      );
    };
    if (closing < 0 && continents === 2) {
      add(features.rifts, 0, 0.4, Math.min(2 * strength, 1));
      for (const shoulder of [-0.9, 0.9]) add(features.ranges, shoulder, 0.4, 0.45 * strength);
    } else if (closing < 0) add(features.ridges, 0, 1.6, Math.sqrt(strength));
    else if (continents === 2) {
      add(features.ranges, 0, 0.8, strength);
      add(features.plateaus, 1.7, 1.2, strength ** 2);
      add(features.ranges, 3, 0.55, 0.5 * strength ** 2);
    } else {
      add(features.trenches, -0.3, 0.3, Math.sqrt(strength));
      if (continents === 1) add(features.ranges, 1.25, 0.65, 0.9 * strength);
      else add(features.arcs, 0.9, 0.5, Math.sqrt(strength));
    }
  }

  // A plate carries each volcano away from the hotspot, and it wears down as it goes.
  const random = randomStream(seed, 3);
  for (let chain = 0; chain < hotspots; chain++) {
    const suits = (index: number): number => Math.min(-plates.crust[index], plateGrid.inset(plateGrid.points[index]));
    const [home] = Array.from({ length: 6 }, () => Math.floor(random() * plateGrid.points.length)).sort(
      (a, b) => suits(b) - suits(a),
    );
    let at = plateGrid.points[home];
    const first = Math.max(0.55 * Math.min(belt, 0.04), 2 * plateGrid.cell) * (0.7 + 0.6 * random());
    for (let height = 1.3; height > 0.35; height *= 0.86) {
      const radius = first * height * (0.6 + 0.5 * random());
      plateGrid.splat(
        features.volcanoes,
        plateGrid.warp(at, 30, 0.8 * first, seed + 6),
        radius,
        height * (0.7 + 0.4 * random()),
      );
      at = plateGrid.walk(at, vec3d.normalize(velocity(plates, plates.ids[home], at)), first * (1.4 + 1.3 * random()));
    }
  }
  return features;
}
