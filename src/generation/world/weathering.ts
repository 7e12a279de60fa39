/** The sizes of a world's bends, ravines and aprons, which are made on the last level that every size shares. */
import type { UniformValues } from '../../compute/pass.ts';
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { mix, smoothstep } from '../../core/math.ts';
import type { aprons } from './aprons.ts';
import { SHARED_SIDE } from './levels.ts';
import type { thalwegs } from './ravines.ts';
import type { warp } from './warp.ts';
import type { WorldJob } from './world-job.ts';

/** The lengths below suit that level's cells at this size, and grow with them up to so many times. */
const [USUAL_CELL_M, LARGEST] = [50, 2.5];
/** On a world with cells this many times as wide as that level's, the forms would not show. */
const COARSEST = 2.5;

type Own<Pass extends typeof aprons | typeof thalwegs | typeof warp> = Omit<
  UniformValues<Pass['uniforms']>,
  'wrap' | 'seaLevelM'
>;
export type RavineSizes = Own<typeof thalwegs>;

export interface Weathering {
  readonly warp: Own<typeof warp>;
  readonly aprons: Own<typeof aprons>;
  /** Broad ones cut the slopes. Narrow gorges then cut the aprons, the fans and the floors. */
  readonly ravines: RavineSizes;
  readonly gorges: RavineSizes;
}

/** Undefined on a plateau, whose walls must stay, and where cells are as wide as valleys. */
export function weatheringOf({ recipe, preset, p: { seed, wrap } }: WorldJob, grid: Grid): Weathering | undefined {
  const { glacierPercent, sedimentPercent } = recipe.parameters;
  const cellM = meanCellSizeM(grid);
  const scale = (Math.max(grid.width, grid.height) * cellM) / SHARED_SIDE / USUAL_CELL_M;
  const cells = (metres: number): number => (metres * scale) / cellM;
  if (wrap || preset.tableland || scale > LARGEST || cells(USUAL_CELL_M) < 1 / COARSEST) return undefined;
  // Ice leaves long, even troughs and crests, and much till. Since it went, streams have had time only for small forms.
  const iced = Math.min(glacierPercent / 60, 1);
  const fluvial = 1 - 0.7 * iced * Math.min(scale, 1);
  const streams = { seed, cellM, provinceCells: cells(2000) };
  return {
    warp: {
      seed,
      sourceSize: [grid.width, grid.height],
      shift: cells(fluvial * mix(105, 45, iced)),
      spacing: cells(mix(800, 400, iced)),
    },
    aprons: {
      stride: Math.max(Math.round(cells(200)), 1),
      blurCells: cells(mix(60, 80, iced)),
      buriedM: scale * mix(140, 75, iced),
      share: Math.min(sedimentPercent / 100, 1) * mix(0.5, 1, iced),
    },
    ravines: {
      ...streams,
      headM2: 20_000 * scale ** 2,
      steepening: 1.2,
      depthM: 28 * scale * fluvial,
      channelM: 0,
      fall: 0.35,
      bankCells: cells(90),
      widening: 0.22,
    },
    gorges: {
      ...streams,
      headM2: 70_000 * scale ** 2,
      steepening: 0.5,
      depthM: 20 * scale,
      // The one floor of a small map is left whole, to build on.
      channelM: 9 * scale * smoothstep(0.2, 0.4, scale),
      fall: 0.6,
      bankCells: cells(65),
      widening: 0.08,
    },
  };
}
