/** What lies around the map, as `shaders/render/beyond.wgsl` draws it. */
import { mix } from '../core/math.ts';
import type { ViewState } from './view.ts';

/** As shares of the map's side, how far it is mirrored where there is only sea on its edges, and where only land. */
const [SEA_REACH, LAND_REACH] = [0.06, 0.33];
const SAMPLES = 64;

/** As `beyond` in the frame. An overlay or a lesson has a slab, so that all that is seen is the map's own. */
export function beyondOf({
  slab,
  camera,
  overlay,
  process,
  terrain,
  opened,
  heights,
}: ViewState): [reach: number, sea: number] {
  if (slab || camera.topDown || overlay !== 'none' || process.teaching) return [0, 0];
  const [{ width, height }, { sea, seaLevelM }] = [terrain.grid, terrain.parameters];
  const edges = Array.from({ length: SAMPLES }, (_, i) => {
    const [x, y] = [width, height].map((side) => Math.floor(((i + 0.5) * side) / SAMPLES));
    return [x, (height - 1) * width + x, y * width, y * width + width - 1].map((cell) => opened[cell]);
  }).flat();
  // A map that is cut to a basin or a country has no edges to mirror.
  if (heights.voids > 0 && edges.filter(Number.isNaN).length > SAMPLES) return [1e-3, 0];
  const land = edges.filter((heightM) => !sea || heightM > seaLevelM).length / edges.length;
  return [mix(SEA_REACH, LAND_REACH, land) * Math.max(width, height), Number(land < 0.6)];
}
