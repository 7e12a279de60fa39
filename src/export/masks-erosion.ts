/** Masks of the ground that erosion has moved. Where none has been, they estimate it from the ground's shape. */
import { GROUND_UNITS_PER_M } from '../core/cells.ts';
import { smoothstep } from '../core/math.ts';
import { blur, interpolate } from '../core/raster.ts';
import { figure, Ground, type Mask, reduced } from './masks-ground.ts';
import type { MapSource } from './masks-source.ts';

type Measure = (x: number, y: number, index: number) => number;

const ESTIMATED = 'An estimate, since nothing has been eroded or sculpted:';
/** The soil mask is white at this many times the depth that the soil started with. */
const DEEPEST_SOIL = 3;

/** The ground lost (`way` −1) or gained (1) since the map was opened. Nothing, if it is the same everywhere. */
async function changeMask(source: MapSource, way: 1 | -1): Promise<Mask | undefined> {
  const opened = await source.openedHeights?.();
  if (!opened) return undefined;
  const ground = await Ground.of(source);
  const { heights } = ground;
  // The engine rounds the heights that it is given, and so does a float.
  const change = (index: number): number => {
    const riseM = heights[index] - opened[index];
    return Math.abs(riseM) > 1 / GROUND_UNITS_PER_M + 2 ** -22 * Math.abs(opened[index]) ? way * riseM : 0;
  };
  let [least, most] = [0, 0];
  for (let i = 0; i < heights.length; i++) {
    least = Math.min(least, change(i));
    most = Math.max(most, change(i));
  }
  if (least === most) return undefined;
  const verb = way > 0 ? 'gained' : 'lost';
  if (most === 0) return ground.grey(`All 0: no ground has been ${verb} since the map was opened.`, () => 0);
  const fullM = figure(ground.percentile(0.99, (_x, _y, index) => change(index)) || most);
  return ground.grey(
    `Metres ${verb} since the map was opened = (value / 255)² × ${fullM}, or more at 255.`,
    (_x, _y, index) => Math.sqrt(Math.max(change(index), 0) / fullM),
  );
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

export async function wearMask(source: MapSource): Promise<Mask> {
  const measured = await changeMask(source, -1);
  if (measured) return measured;
  const discharge = await source.discharge();
  const ground = await Ground.of(source);
  const [low, steep] = [lowness(ground, 0.002), steepness(ground)];
  // Stream power, which is eased where a stream is large, or its bed alone would show.
  const typical = ground.percentile(0.5, (_x, _y, index) => discharge[index]);
  const power: Measure = (x, y, index) => {
    if (!(ground.heights[index] > ground.seaLevelM && discharge[index] > 0)) return 0;
    const gathered = discharge[index] / (discharge[index] + 6 * typical);
    return gathered * steep(x, y, index) * (0.25 + 0.75 * smoothstep(-1, 1.5, low(x, y, index)));
  };
  const full = ground.percentile(0.99, power) || 1;
  return ground.grey(
    `${ESTIMATED} lighter where more water runs down steeper gullies.`,
    (x, y, index) => power(x, y, index) / full,
  );
}

export async function depositMask(source: MapSource): Promise<Mask> {
  const measured = await changeMask(source, 1);
  if (measured) return measured;
  const ground = await Ground.of(source);
  const [low, steep] = [lowness(ground, 0.01), steepness(ground)];
  return ground.grey(`${ESTIMATED} lighter on plains, and on gentle ground in valleys.`, (x, y, index) => {
    if (ground.heights[index] <= ground.seaLevelM) return 0;
    const slope = steep(x, y, index);
    const level = 1 - smoothstep(0.1, 0.35, slope);
    return smoothstep(-0.3, 1, low(x, y, index) + 0.8 * level) * (1 - smoothstep(0.1, 1, slope));
  });
}

function isEven(values: Float32Array): boolean {
  const first = values.find((value) => !Number.isNaN(value)) ?? 0;
  // Resampling may round an even layer unevenly.
  const slack = 1e-5 * first;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i] - first) > slack) return false;
  return true;
}

export async function soilMask(source: MapSource): Promise<Mask> {
  const soil = await source.soil?.();
  const ground = await Ground.of(source);
  const fullM = DEEPEST_SOIL * source.settings.soilM;
  if (soil && !isEven(soil)) {
    const scale = `Soil depth in metres = value / 255 × ${figure(fullM)}, or more at 255. It started at 85 everywhere.`;
    return ground.grey(scale, (_x, _y, index) => soil[index] / fullM);
  }
  const [low, steep] = [lowness(ground, 0.004), steepness(ground)];
  return ground.grey(
    'An estimate, since the soil is still even: lighter on gentle ground and in hollows.',
    (x, y, index) => (0.4 + 0.6 * smoothstep(-2.5, 2, low(x, y, index))) / (1 + 1.4 * steep(x, y, index) ** 3),
  );
}
