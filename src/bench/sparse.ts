/** Storm where there is less to do: on a map that is mostly sea or dry, and in a window. */
import type { Backend } from '../compute/backend.ts';
import { type Size, wholeRect } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { Terrain } from '../engine/terrain.ts';
import { TALUS_INTERVAL } from '../processes/storm/talus.ts';
import { type Figure, median, type Result, seconds } from './copy.ts';
import { fractalMap } from './fractal.ts';
import { wetDepths, wetTerrain } from './storm.ts';

const STILL_SHARE = 0.7;
const MAX_PERCENT = 50;
/** Of the map's side. */
const WINDOW_SHARE = 1 / 4;
const ROUNDS = 9;

/** The height that `STILL_SHARE` of the map lies below. */
function shoreM({ heights }: Heightmap): number {
  const sample = heights.filter((_, index) => index % 13 === 0).sort();
  return sample[Math.floor(STILL_SHARE * sample.length)];
}

/** Times it by turns with the map that is all wet, so that both meet the same machine. */
async function percentOf(wet: Terrain, other: Terrain): Promise<number> {
  await other.runStorm(TALUS_INTERVAL);
  const steps = TALUS_INTERVAL * Math.ceil(0.25 / (await seconds(() => other.runStorm(TALUS_INTERVAL))));
  const shares: number[] = [];
  while (shares.length < ROUNDS) {
    shares.push((await seconds(() => other.runStorm(steps))) / (await seconds(() => wet.runStorm(steps))));
  }
  await other.destroy();
  return 100 * median(shares);
}

export async function benchSparse(backend: Backend, size: Size): Promise<Result> {
  const map = await fractalMap(backend, size);
  const wet = await wetTerrain(backend, map);
  const seaLevelM = shoreM(map);
  const coast = await Terrain.create(backend, map, {
    waterDepths: wetDepths(map).map((depth, index) => (map.heights[index] > seaLevelM ? depth : 0)),
    parameters: { edges: 'closed', sea: true, seaLevelM },
    sliceMs: 100,
  });
  const sea = await percentOf(wet, coast);

  const wetColumns = (1 - STILL_SHARE) * size.width;
  const plain = await Terrain.create(backend, map, {
    waterDepths: wetDepths(map).map((depth, index) => (index % size.width < wetColumns ? depth : 0)),
    parameters: { edges: 'closed', raining: false },
    sliceMs: 100,
  });
  const dry = await percentOf(wet, plain);

  const part = await wetTerrain(backend, map);
  const [width, height] = [size.width, size.height].map((side) => Math.max(Math.round(WINDOW_SHARE * side), 8));
  await part.stepper.confine({ ...wholeRect(size), width, height });
  const window = await percentOf(wet, part);
  await wet.destroy();

  const unit = '% of a step that is all wet';
  const figures: Figure[] = [
    { name: 'seaPercent', label: '70% sea, and rain on the land', value: sea, unit, atMost: MAX_PERCENT },
    { name: 'dryPercent', label: '70% dry', value: dry, unit, atMost: MAX_PERCENT },
    { name: 'windowPercent', label: `A window of ${width}×${height}`, value: window, unit },
  ];
  return { figures };
}
