/** The map's layers as floats in metres on the host, read from a backend's fixed-point cells a strip at a time. */

import type { Backend } from '../compute/backend.ts';
import type { Field } from '../compute/field.ts';
import { discard } from '../core/discard.ts';
import { InputError } from '../core/errors.ts';
import { bands, checkGrid, wholeRect } from '../core/grid.ts';
import {
  checkedStatistics,
  checkValues,
  type Heightmap,
  type HeightStatistics,
  MAX_HEIGHT_M,
  slicedStatistics,
} from '../core/heightmap.ts';
import { GROUND_UNITS_PER_M, MAX_DEPTH_M, MAX_SOIL, VOID, WATER_UNITS_PER_M } from '../domain/cells.ts';
import { PROCESS_LAYERS, type ProcessLayer } from './processes.ts';

const STRIP_CELLS = 1 << 20;

/** The layers that are packed in the cells. */
export const LAYERS = ['height', 'water', 'sediment', 'soil'] as const;
type CellLayer = (typeof LAYERS)[number];
export type Layer = CellLayer | ProcessLayer;

export async function checkLayers(map: Heightmap, waterDepths?: Float32Array): Promise<HeightStatistics> {
  checkGrid(map.grid);
  const statistics = checkedStatistics(map, MAX_HEIGHT_M, await slicedStatistics(map.heights));
  if (waterDepths) checkValues(map.grid, 'water depth', waterDepths, 0, MAX_DEPTH_M);
  return statistics;
}

const DECODE: Readonly<Record<CellLayer, (data: Uint32Array, word: number) => number>> = {
  height: (data, word) => (data[word] | 0) / GROUND_UNITS_PER_M,
  water: (data, word) => data[word + 1] / WATER_UNITS_PER_M,
  sediment: (data, word) => data[word + 2] / GROUND_UNITS_PER_M,
  soil: (data, word) => (data[word + 3] & MAX_SOIL) / GROUND_UNITS_PER_M,
};

/** `added` holds the processes' layers. One that is not there is all 0. */
export async function readLayers<L extends Layer>(
  backend: Backend,
  cells: Field<'rgba32uint'>,
  names: readonly L[],
  added: Readonly<Record<string, Field>> = {},
): Promise<Record<L, Float32Array>> {
  const known = [...LAYERS, ...Object.keys(PROCESS_LAYERS)];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new InputError(`There is no layer "${unknown}". Choose from: ${known.join(', ')}.`);
  const layers = names.map((name) => [name, new Float32Array(cells.width * cells.height)] as const);
  for (const strip of bands(wholeRect(cells), STRIP_CELLS)) {
    const first = strip.y * strip.width;
    const data = await backend.read(cells, strip);
    for (const [name, values] of layers) {
      const own = added[name] && (await backend.read(added[name], strip));
      const decodeAdded = (words: Uint32Array, word: number): number => {
        const { unitsPerM, inSoil } = PROCESS_LAYERS[name];
        return Math.min(own?.[word / 4] ?? 0, inSoil ? words[word + 3] & MAX_SOIL : Infinity) / unitsPerM;
      };
      const decode = DECODE[name as CellLayer] ?? decodeAdded;
      for (let i = 0; i < data.length / 4; i++)
        values[first + i] = (data[4 * i] | 0) === VOID ? NaN : decode(data, 4 * i);
    }
    discard([data.buffer]);
  }
  return Object.fromEntries(layers) as Record<L, Float32Array>;
}
