/** Masks of the ground that erosion has moved. While little has been, they estimate it from the ground's shape. */

import { type Ground, reduced } from '../../cartography/ground.ts';
import { smoothstep } from '../../core/math.ts';
import { blur, interpolate } from '../../core/raster.ts';
import { GROUND_UNITS_PER_M } from '../../domain/cells.ts';
import { figure, greyMask, groundOf, type Mask } from './masks-ground.ts';
import type { MapSource } from './masks-source.ts';

type Measure = (x: number, y: number, index: number) => number;

/** The soil mask is white at this many times the depth that the soil started with. */
const DEEPEST_SOIL = 3;
/** An estimate fades between these shares of the land having changed. */
const ESTIMATE_FADES = [0.25, 0.5] as const;
/** White is at most this many times the change that 15% of the land exceeds, so that a few dabs do not darken the rest. */
const MAX_CONTRAST = 10;

/** `changed` is the share of the land that is higher or lower than it was. */
type ChangeMask = Mask & { readonly changed: number };

/** The ground lost (`way` −1) or gained (1) since the map was opened. Nothing, if it is the same everywhere. */
async function changeMask(source: MapSource, way: 1 | -1): Promise<ChangeMask | undefined> {
  const opened = await source.openedHeights?.();
  if (!opened) return undefined;
  const ground = await groundOf(source);
  const { heights } = ground;
  // The engine rounds the heights that it is given, and so does a float.
  const change = (index: number): number => {
    const riseM = heights[index] - opened[index];
    return Math.abs(riseM) > 1 / GROUND_UNITS_PER_M + 2 ** -22 * Math.abs(opened[index]) ? way * riseM : 0;
  };
  let [most, changedCells, land, changedLand] = [0, 0, 0, 0];
  for (let i = 0; i < heights.length; i++) {
    const changeM = change(i);
    most = Math.max(most, changeM);
    if (changeM !== 0) changedCells++;
    if (!(heights[i] > ground.seaLevelM)) continue;
    land++;
    if (changeM !== 0) changedLand++;
  }
  if (changedCells === 0) return undefined;
  const changed = land > 0 ? changedLand / land : changedCells / heights.length;
  const verb = way > 0 ? 'gained' : 'lost';
  if (most === 0) {
    return { ...greyMask(ground, `All 0: no ground has been ${verb} since the map was opened.`, () => 0), changed };
  }
  const [usualM, deepM] = [0.85, 0.99].map((share) => ground.percentile(share, (_x, _y, index) => change(index)));
  const fullM = figure(Math.min(deepM, MAX_CONTRAST * usualM) || most);
  const mask = greyMask(
    ground,
    `Metres ${verb} since the map was opened = (value / 255)² × ${fullM}, or more at 255.`,
    (_x, _y, index) => Math.sqrt(Math.max(change(index), 0) / fullM),
  );
  return { ...mask, changed };
}

/** The measured mask, over the estimate for as long as most of the land is unchanged. */
async function measuredOver(source: MapSource, way: 1 | -1, estimate: typeof wearEstimate): Promise<Mask> {
  const measured = await changeMask(source, way);
  if (measured && measured.changed >= ESTIMATE_FADES[1]) return measured;
  source.release?.();
  const { scale, ...estimated } = await estimate(source);
  const cause = source.openedHeights
    ? 'nothing has been eroded or sculpted'
    : 'there are no earlier heights to measure from';
  if (!measured) return { ...estimated, scale: `An estimate, since ${cause}: ${scale}` };
  const weight = 1 - smoothstep(...ESTIMATE_FADES, measured.changed);
  const data = estimated.data.map((value, index) => Math.max(weight * value + 0.5, measured.data[index]));
  const over = `lighter still where ground has been ${way > 0 ? 'gained' : 'lost'}`;
  return { ...estimated, data, scale: `An estimate, since most of the land is unchanged: ${scale} It is ${over}.` };
}

export function wearMask(source: MapSource): Promise<Mask> {
  return measuredOver(source, -1, wearEstimate);
}

export function depositMask(source: MapSource): Promise<Mask> {
  return measuredOver(source, 1, depositEstimate);
}

/** How far each cell lies below the land within `reach` of the map's side, where 1 is usual for a valley. */
function lowness(ground: Ground, reach: number): Measure {
  const { coarse, stride } = reduced(ground, 1024);
  const radius = Math.max(1, Math.round(reach * Math.max(coarse.width, coarse.height)));
  const solid = coarse.heights.map((heightM) => Number(!Number.isNaN(heightM)));
  const shore = coarse.heights.map((heightM) => Math.max(heightM, ground.seaLevelM) || 0);
  const weights = blur(coarse, solid, radius);
  const around = blur(coarse, shore, radius).map((sum, index) => sum / Math.max(weights[index], 1e-6));
  const sunk: Measure = (x, y, index) =>
    interpolate(coarse, around, (x + 0.5) / stride - 0.5, (y + 0.5) / stride - 0.5) - ground.heights[index];
  const usualM = Math.max(ground.percentile(0.5, sunk), 1e-3 * ground.cellM);
  return (x, y, index) => sunk(x, y, index) / usualM;
}

/** The slope, where 1 is a usual hillside. */
function steepness(ground: Ground): Measure {
  const usual = ground.percentile(0.6, (x, y) => ground.slope(x, y)) || 1;
  return (x, y) => ground.slope(x, y) / usual;
}

async function wearEstimate(source: MapSource): Promise<Mask> {
  const discharge = await source.discharge();
  const ground = await groundOf(source);
  const [low, steep] = [lowness(ground, 0.002), steepness(ground)];
  // Stream power, which is eased where a stream is large, or its bed alone would show.
  const typical = ground.percentile(0.5, (_x, _y, index) => discharge[index]);
  const power: Measure = (x, y, index) => {
    if (!(ground.heights[index] > ground.seaLevelM && discharge[index] > 0)) return 0;
    const gathered = discharge[index] / (discharge[index] + 6 * typical);
    return gathered * steep(x, y, index) * (0.25 + 0.75 * smoothstep(-1, 1.5, low(x, y, index)));
  };
  const full = ground.percentile(0.99, power) || 1;
  return greyMask(
    ground,
    'lighter where more water runs down steeper gullies.',
    (x, y, index) => power(x, y, index) / full,
  );
}

async function depositEstimate(source: MapSource): Promise<Mask> {
  const ground = await groundOf(source);
  const [low, steep] = [lowness(ground, 0.01), steepness(ground)];
  return greyMask(ground, 'lighter on plains, and on gentle ground in valleys.', (x, y, index) => {
    if (ground.heights[index] <= ground.seaLevelM) return 0;
    const slope = steep(x, y, index);
    const level = 1 - smoothstep(0.1, 0.35, slope);
    return smoothstep(-0.3, 1, low(x, y, index) + 0.8 * level) * (1 - smoothstep(0.1, 1, slope));
  });
}

/** Whether most of the land's soil is equally deep, as it is until erosion has worked on it. */
function isMostlyEven(ground: Ground, soil: Float32Array): boolean {
  const [low, high] = [0.15, 0.85].map((share) => ground.percentile(share, (_x, _y, index) => 1 + soil[index]));
  // Resampling may round an even layer unevenly.
  return high - low <= 1e-5 * high;
}

export async function soilMask(source: MapSource): Promise<Mask> {
  const soil = await source.soil?.();
  const ground = await groundOf(source);
  const fullM = DEEPEST_SOIL * source.settings.soilM;
  if (soil && !isMostlyEven(ground, soil)) {
    const scale = `Soil depth in metres = value / 255 × ${figure(fullM)}, or more at 255. It started at 85 everywhere.`;
    return greyMask(ground, scale, (_x, _y, index) => soil[index] / fullM);
  }
  const [low, steep] = [lowness(ground, 0.004), steepness(ground)];
  return greyMask(
    ground,
    'An estimate, since most of the soil is still even: lighter on gentle ground and in hollows.',
    (x, y, index) => (0.4 + 0.6 * smoothstep(-2.5, 2, low(x, y, index))) / (1 + 1.4 * steep(x, y, index) ** 3),
  );
}
