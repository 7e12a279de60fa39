/** Masks of where water runs and stands. */

import { leastHalfWidthPixels } from '../../cartography/picture-rivers.ts';
import { COVER_SHIFT, COVERS } from '../../climate/habitat.ts';
import { meanCellSizeM, type Size } from '../../core/grid.ts';
import { smoothstep } from '../../core/math.ts';
import { riverWidthM } from '../../landforms/rivers/parameters.ts';
import { byteOf, figure, groundOf, type Mask } from './masks-ground.ts';
import type { MapSource } from './masks-source.ts';

/** Flow shows from this share of a river's discharge, or from this many times the discharge of a typical cell. */
const FAINTEST_FLOW = 1 / 300;
const FAINTEST_CELLS = 1.5;
/** So that the widest river on the finest grid takes bounded time. */
const MAX_HALF_WIDTH_CELLS = 48;

/** Raises a soft-edged disc to a level. */
function stamp({ width, height }: Size, data: Uint8Array, index: number, radius: number, level: number): void {
  const [column, row, reach] = [index % width, Math.floor(index / width), Math.floor(radius + 0.5)];
  for (let y = Math.max(row - reach, 0); y <= Math.min(row + reach, height - 1); y++) {
    for (let x = Math.max(column - reach, 0); x <= Math.min(column + reach, width - 1); x++) {
      const cover = Math.min(radius + 0.5 - Math.sqrt((x - column) ** 2 + (y - row) ** 2), 1);
      data[y * width + x] = Math.max(data[y * width + x], byteOf(level * cover));
    }
  }
}

export async function flowMask(source: MapSource): Promise<Mask> {
  const discharge = await source.discharge();
  const ground = await groundOf(source);
  const { width, height, heights, seaLevelM } = ground;
  const most = ground.fitted('most flow', () =>
    discharge.reduce((own, flow, i) => (heights[i] > seaLevelM && flow > own ? flow : own), 0),
  );
  const data = new Uint8Array(heights.length);
  if (most === 0) return { width, height, channels: 1, data, scale: 'All 0: no water runs over land.' };

  const typical = ground.fitted('typical flow', () => ground.percentile(0.5, (_x, _y, index) => discharge[index]));
  const least = Math.min(Math.max(FAINTEST_FLOW * source.settings.riverFlowM3PerS, FAINTEST_CELLS * typical), most / 8);
  const perLog = 1 / Math.log(most / least);
  const widest = Math.max(ground.side / 1024, 0.9);
  for (let i = 0; i < heights.length; i++) {
    if (!(heights[i] > seaLevelM && discharge[i] > least)) continue;
    const level = perLog * Math.log(discharge[i] / least);
    stamp(ground, data, i, 0.5 + widest * level * level, level);
  }
  for (let i = 0; i < heights.length; i++) if (!(heights[i] > seaLevelM)) data[i] = 0;
  const scale = `Discharge on a logarithmic scale: 0 is ${figure(least)} m³/s or less, and 255 is ${figure(most)} m³/s.`;
  return { width, height, channels: 1, data, scale };
}

async function addRivers(source: MapSource, data: Uint8Array): Promise<void> {
  if (source.rivers) return data.set(await source.rivers());
  const { grid, settings } = source;
  const { riverFlowM3PerS: least, riverWidthScale } = settings;
  const discharge = await source.discharge();
  const cellM = meanCellSizeM(grid);
  for (let i = 0; i < data.length; i++) {
    if (!(discharge[i] >= least)) continue;
    const half = Math.min(riverWidthM(discharge[i], riverWidthScale) / (2 * cellM), MAX_HALF_WIDTH_CELLS);
    stamp(grid, data, i, Math.max(half, 0.1 + leastHalfWidthPixels(discharge[i], least)), 1);
  }
}

async function addLakes(source: MapSource, data: Uint8Array): Promise<void> {
  const habitats = await source.habitats();
  for (let i = 0; i < data.length; i++) if (habitats[i] >>> COVER_SHIFT === COVERS.LAKE) data[i] = 255;
}

/** As `shadeMap` covers the ground with it. */
async function addStormWater(source: MapSource, data: Uint8Array): Promise<void> {
  const depths = await source.water?.();
  if (!depths) return;
  const cellM = meanCellSizeM(source.grid);
  for (let i = 0; i < data.length; i++) {
    if (depths[i] > 0) data[i] = Math.max(data[i], byteOf(smoothstep(0.001, 0.012, depths[i] / cellM)));
  }
}

export async function waterMask(source: MapSource): Promise<Mask> {
  const { width, height } = source.grid;
  const data = new Uint8Array(width * height);
  for (const add of [addRivers, addLakes, addStormWater]) {
    await add(source, data);
    source.release?.();
  }
  const { heights, seaLevelM } = await groundOf(source);
  for (let i = 0; i < data.length; i++) if (!(heights[i] > seaLevelM)) data[i] = Number.isNaN(heights[i]) ? 0 : 255;
  return { width, height, channels: 1, data, scale: '255 is sea, lake, river or standing water, and 0 is dry.' };
}
