/** Takes the fields that a pass writes apart into the numbers that people know: ground, water, flow to the east. */

import { type FieldData, type FieldType, type Lane, wordsPerTexel } from '../compute/field.ts';
import type { CellPoint, Size } from '../core/grid.ts';
import { CELLS, GROUND_UNITS_PER_M, VOID, WATER_UNITS_PER_M } from '../domain/cells.ts';
import { directionOf, VOID_HEIGHT } from '../drainage/routes.ts';
import { BASIN_SHIFT } from '../drainage/textures.ts';
import { gapBetween, laneValue } from './task.ts';

export interface Meaning {
  readonly label: string;
  readonly unit?: string;
  /** The stored units in one `unit`, for fixed point. */
  readonly perUnit?: number;
  /** The value that stands for a void. */
  readonly none?: number;
  /** Set when a value is a name and not an amount. Class 0 is none. */
  readonly classes?: { readonly each: string; of(value: number): number };
}

/** One number a texel, as each backend left it, in stored units. */
export interface Output extends Meaning, Size {
  readonly float: boolean;
  /** Present when the pass changed it in place. */
  readonly before?: Float64Array;
  readonly gpu: Float64Array;
  readonly cpu: Float64Array;
  readonly maxError: number;
  /** Set if it is the result of one call. */
  readonly tolerance?: number;
  readonly worstAt: CellPoint;
  /** The largest magnitude that the CPU left, voids apart. */
  readonly largest: number;
  /** The texels in which the backends differ at all. */
  readonly differing: number;
  /** The texels that the CPU changed, from zero if there is no `before`. With none, agreement shows little. */
  readonly changed: number;
}

const GROUND = { unit: 'm', perUnit: GROUND_UNITS_PER_M } as const;
const WATER = { unit: 'm', perUnit: WATER_UNITS_PER_M } as const;
const CELL_MEANINGS: readonly Meaning[] = [
  { label: 'ground', ...GROUND, none: VOID },
  { label: 'water', ...WATER },
  { label: 'sediment', ...GROUND },
  { label: 'soil', ...GROUND },
  { label: 'outflow' },
];

/** By field, lane after lane. A field that is not here goes by its own name, with no unit. */
const MEANINGS: Readonly<Record<string, readonly Meaning[]>> = {
  axisFlow: [{ label: 'flow east' }, { label: 'flow south' }],
  diagonalFlow: [{ label: 'flow south-east' }, { label: 'flow south-west' }],
  habitats: [
    { label: 'temperature code' },
    { label: 'moisture code' },
    { label: 'cover', classes: { each: 'kind of cover', of: (cover) => cover >> 4 } },
  ],
  routes: [{ label: 'routes', classes: { each: 'direction of flow', of: (route) => directionOf(route) + 1 } }],
  basins: [{ label: 'basins', classes: { each: 'basin', of: (label) => label } }],
  marks: [{ label: 'marks', classes: { each: 'basin', of: (mark) => mark >>> BASIN_SHIFT } }],
  accumulation: [{ label: 'accumulation', unit: 'cells' }],
  gains: [{ label: 'gains', ...GROUND }],
  deepest: [{ label: 'deepest', ...WATER }],
  runoff: [{ label: 'runoff', unit: 'm³/s' }],
  discharge: [{ label: 'discharge', unit: 'm³/s' }],
  seep: [{ label: 'seep', unit: 'mm a year' }],
  ...Object.fromEntries(
    ['filled', 'change', 'heads', 'ground', 'hand'].map((label) => [label, [{ label, unit: 'm' }]]),
  ),
};

export function outputsOf(
  name: string,
  type: FieldType,
  { width, height }: Size,
  data: { readonly before?: FieldData; readonly gpu: FieldData; readonly cpu: FieldData },
): Output[] {
  const words = wordsPerTexel(type.format);
  const float = type.format.endsWith('float');
  const lanes = type.lanes ?? Array.from({ length: words }, (_, word) => ({ word }));
  const meanings: readonly Meaning[] | undefined = type.lanes === CELLS.lanes ? CELL_MEANINGS : MEANINGS[name];
  return lanes.map((lane: Lane | { word: number }, index) => {
    const unpack = (packed: FieldData): Float64Array =>
      new Float64Array(width * height).map((_, texel) => {
        const word = packed[words * texel + lane.word];
        return 'bits' in lane ? laneValue(word, lane) : word;
      });
    const [before, gpu, cpu] = [data.before && unpack(data.before), unpack(data.gpu), unpack(data.cpu)];
    let [maxError, worst, differing, changed] = [0, 0, 0, 0];
    for (let texel = 0; texel < gpu.length; texel++) {
      const error = gapBetween(gpu[texel], cpu[texel]);
      if (error > maxError) [maxError, worst] = [error, texel];
      if (error > 0) differing++;
      if (cpu[texel] !== (before?.[texel] ?? 0)) changed++;
    }
    const meaning: Meaning = meanings?.[index] ?? { label: lanes.length > 1 ? `${name} ${index}` : name };
    const worstAt: CellPoint = [worst % width, Math.floor(worst / width)];
    const { none = float ? VOID_HEIGHT : undefined } = meaning;
    const largest = cpu.reduce((most, value) => (value !== none && Math.abs(value) > most ? Math.abs(value) : most), 0);
    return { ...meaning, none, width, height, float, before, gpu, cpu, maxError, worstAt, largest, differing, changed };
  });
}
