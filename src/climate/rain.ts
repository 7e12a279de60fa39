/**
 * Where the yearly rain falls. Air is followed downwind to each cell of a coarse grid: it takes up moisture over the sea,
 * loses it slowly over land and fast where it is lifted, and rains by what it has left and how steeply it is rising.
 */

import type { Field } from '../compute/field.ts';
import type { Pool } from '../compute/pool.ts';
import { readSamples } from '../compute/sample.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import type { Grid, Size } from '../core/grid.ts';
import { clamp, mix, radians, smoothstep } from '../core/math.ts';
import { blur, columnOn, resample, type WrappingSize } from '../core/raster.ts';
import { yieldIfDue } from '../core/time-slicer.ts';
import { paintSize } from '../domain/paint.ts';
import { VOID_HEIGHT } from '../drainage/routes.ts';
import type { ClimateParameters } from './parameters.ts';
import { latitudesOf } from './temperature.ts';

/** The rain is worked out on about this many cells, whatever the map's size. */
const RAIN_CELLS = 96 ** 2;
const PATH_STEPS = 40;
/** Lifting by this much leaves air a third of its moisture. Lower ranges get a share of it, to keep a shadow. */
const MOISTURE_HEIGHT_M = 1800;
/** Over this much land air loses two thirds of its moisture, and over a fifth as much sea it gets as much back. */
const DRYING_M = 2_500_000;
/** Cloud drifts about this far while it turns to rain, so a narrower range casts little shadow. */
const DRIFT_M = 20_000;
/** The most rain, as a multiple of the mean. */
const MAX_RAINFALL = 4;

type AirState = Pick<ClimateParameters, 'latitudeDeg' | 'windTurnDeg' | 'sea' | 'seaLevelM' | 'edges'>;

/** Wet at the equator and under the storm tracks, and dry in the subtropics and at the poles. */
function zonalRain(latitudeDeg: number): number {
  const bell = (centre: number, width: number): number => Math.exp(-(((Math.abs(latitudeDeg) - centre) / width) ** 2));
  return 0.22 + 1.9 * bell(0, 13) + 0.95 * bell(49, 15);
}

/** The share of days on which the wind is from the west. */
function westerly(latitudeDeg: number): number {
  const polewards = Math.abs(latitudeDeg);
  return smoothstep(24, 33, polewards) * (1 - smoothstep(60, 70, polewards));
}

/** What the air passes over, on the coarse grid. */
interface CoarseGround {
  readonly raster: WrappingSize;
  readonly ground: Float32Array;
  /** The share of each cell that is sea. */
  readonly sea: Float32Array;
  readonly scaleM: number;
  readonly stepM: number;
}

/** The paths to a row's cells are parallel, so they are followed side by side and share their weights. */
function rainOnRow({ raster, ground, sea, scaleM, stepM }: CoarseGround, y: number, bearingDeg: number): Float64Array {
  const { width, height } = raster;
  const [east, down] = [Math.sin(radians(bearingDeg)), -Math.cos(radians(bearingDeg))];
  const [moistures, cloudsM, rises] = [1, NaN, 0].map((start) => new Float64Array(width).fill(start));
  for (let step = PATH_STEPS; step >= 0; step--) {
    // Steps lengthen with the distance upwind.
    const [away, stride] = [step + 0.03 * step * step, 1 + 0.06 * step];
    const [left, top] = [Math.floor(east * away), Math.floor(y + down * away)];
    const [across, along] = [east * away - left, y + down * away - top];
    const upper = width * clamp(top, 0, height - 1);
    const lower = width * clamp(top + 1, 0, height - 1);
    const travelled = (stride * stepM) / DRYING_M;
    const [kept, soaking] = [Math.exp(-travelled), Math.min(5 * travelled + 0.02 * stride, 1)];
    for (let x = 0, a = columnOn(raster, left); x < width; x++) {
      const b = columnOn(raster, x + left + 1);
      const topM = mix(
        mix(ground[upper + a], ground[upper + b], across),
        mix(ground[lower + a], ground[lower + b], across),
        along,
      );
      const wet = mix(mix(sea[upper + a], sea[upper + b], across), mix(sea[lower + a], sea[lower + b], across), along);
      const lift = (topM - cloudsM[x] || 0) / scaleM;
      moistures[x] = mix(moistures[x] * kept * (lift > 0 ? Math.exp(-lift) : 1), 1, wet * soaking);
      // Air that has crossed a ridge sinks only slowly, so each hill behind it does not wring it out anew.
      cloudsM[x] = lift < 0 ? mix(cloudsM[x], topM, 0.12) : topM;
      rises[x] = lift;
      a = b;
    }
  }
  return moistures.map((moisture, x) => moisture * (rises[x] > 0 ? 1 + 14 * rises[x] : Math.exp(1.3 * rises[x])));
}

/** The rain of a surface on a backend, on the grid of its paint. A region has its parent's, until its wind is turned. */
export async function rainOn(
  scheduler: Scheduler,
  grid: Grid,
  surface: Field<'r32float'>,
  weather: AirState,
  pool?: Pool,
): Promise<Float32Array> {
  const inherited = grid.surroundings?.winds;
  if (inherited?.turnDeg === weather.windTurnDeg) {
    const side = Math.sqrt(inherited.values.length);
    return resample({ width: side, height: side, wrap: false }, Float32Array.from(inherited.values), paintSize(grid));
  }
  const usual = inherited ? inherited.values.reduce((a, b) => a + b) / inherited.values.length : 1;
  const shrink = Math.min(Math.sqrt((4 * RAIN_CELLS) / (grid.width * grid.height)), 1);
  const size = { width: Math.ceil(grid.width * shrink), height: Math.ceil(grid.height * shrink) };
  const heights = (await readSamples(scheduler, surface, size, pool)).map((height) =>
    height === VOID_HEIGHT ? NaN : height,
  );
  const sideM = Math.sqrt(grid.width * grid.cellSizeM[0] * grid.height * grid.cellSizeM[1]);
  const contrast = sideM / (sideM + DRIFT_M);
  return (await rainfall(grid, size, heights, weather, paintSize(grid))).map((own) => usual * mix(1, own, contrast));
}

/** Multiples of the mean on land, on a grid of `size`. `heights` is any grid of samples of the map, with NaN in voids. */
export async function rainfall(
  grid: Grid,
  samples: Size,
  heights: Float32Array,
  weather: AirState,
  size: Size,
): Promise<Float32Array> {
  const [widthM, heightM] = [grid.width * grid.cellSizeM[0], grid.height * grid.cellSizeM[1]];
  const stepM = Math.sqrt((widthM * heightM) / RAIN_CELLS);
  const [width, height] = [widthM, heightM].map((side) => clamp(Math.round(side / stepM), 4, 512));
  const wrap = weather.edges === 'wrapped';
  const raster: WrappingSize = { width, height, wrap };
  const seaM = weather.sea ? weather.seaLevelM : -Infinity;
  const lowest = heights.reduce((least, own) => (own < least ? Math.max(own, seaM) : least), Infinity);
  const coarsen = (values: Float32Array): Float32Array =>
    resample({ ...samples, wrap }, blur({ ...samples, wrap }, values, 1), raster);
  const ground = coarsen(heights.map((own) => Math.max(own - lowest, 0) || 0));
  await yieldIfDue();
  const sea = coarsen(heights.map((own) => Number(own <= seaM)));
  const scaleM = clamp(0.6 * ground.reduce((most, own) => Math.max(most, own)), 300, MOISTURE_HEIGHT_M);
  const [north, south] = latitudesOf(grid, weather);

  const terrain = { raster, ground, sea, scaleM, stepM };
  const unblurred = new Float32Array(ground.length);
  for (let y = 0; y < height; y++) {
    await yieldIfDue();
    const latitude = mix(north, south, (y + 0.5) / height);
    const [west, slant] = [westerly(latitude), latitude < 0 ? -20 : 20];
    const sums = new Float64Array(width);
    for (const [fromDeg, days] of [
      [270 - slant, west],
      [90 - slant, 1 - west],
    ]) {
      if (days === 0) continue;
      for (const [x, own] of rainOnRow(terrain, y, fromDeg + weather.windTurnDeg).entries()) sums[x] += days * own;
    }
    unblurred.set(
      sums.map((sum) => zonalRain(latitude) * sum),
      y * width,
    );
  }
  const rain = blur(raster, unblurred, 1);
  const areas = sea.map(
    (wet, index) => (1.001 - wet) * Math.cos(radians(mix(north, south, (Math.floor(index / width) + 0.5) / height))),
  );
  const mean = rain.reduce((sum, own, index) => sum + own * areas[index], 0) / areas.reduce((sum, area) => sum + area);
  await yieldIfDue();
  return resample(
    raster,
    rain.map((own) => Math.min(own / mean || 0, MAX_RAINFALL)),
    size,
  );
}
