/** Settles all of an export that needs no more than the map's grid and statistics. */
import { InputError } from '../../core/errors.ts';
import type { Grid } from '../../core/grid.ts';
import { sameSize } from '../../core/grid.ts';
import type { HeightStatistics } from '../../core/heightmap.ts';
import { fitRange } from '../formats/height-codes.ts';
import { checkRange, type Pair } from '../formats/raster.ts';
import type { RowOrder } from '../formats/raw-write.ts';
import { checkTileSize, type Layout, layOut, spanM } from './layout.ts';
import {
  CITY_HEIGHT_M,
  CITY_SEA_M,
  CITY_SIDE_M,
  HEIGHT_FORMATS,
  type HeightFormat,
  type TargetName,
  targetOf,
} from './targets.ts';

export interface ExportChoice {
  readonly target?: TargetName;
  /** By default, the target's first. */
  readonly format?: HeightFormat;
  /** A locked range for 16-bit heights. By default it spans the map. */
  readonly rangeM?: Pair;
  /** Samples along a tile's side. */
  readonly tileSize?: number;
}

export interface ExportPlan {
  readonly target?: TargetName;
  readonly format: HeightFormat;
  readonly layout: Layout;
  /** Of codes 0 and 65535; in a float format, the lowest and highest ground. */
  readonly rangeM: Pair;
  readonly rowOrder: RowOrder;
  readonly warnings: readonly string[];
}

/**
 * Puts the map's sea, or else its 0 m, at the game's sea level, and stretches the game's range if the peaks need it.
 * A map with no sea is lowered first, if it would not fit.
 */
function cityRange(statistics: HeightStatistics, seaLevelM: number | undefined): Pair {
  const [min, max] = fitRange(statistics);
  const tooHigh = min > 1 && max > CITY_HEIGHT_M - CITY_SEA_M;
  const low = (seaLevelM ?? (tooHigh ? Math.floor(min) - 1 : 0)) - CITY_SEA_M;
  return [low, low + Math.max(CITY_HEIGHT_M, Math.ceil(max - low))];
}

function* warningsOf(
  source: Grid,
  { min, max, voids }: HeightStatistics,
  plan: Omit<ExportPlan, 'warnings'>,
  locked: boolean,
): Generator<string> {
  const { target, format, layout, rangeM } = plan;
  const { label } = targetOf(target);
  const { coded } = HEIGHT_FORMATS[format];
  const rounded = (value: number): number => Number(value.toPrecision(6));
  const halfCodeM = (rangeM[1] - rangeM[0]) / 2 ** 17;
  if (target === 'cities' && !locked) {
    if (min < rangeM[0] - halfCodeM) {
      yield `The game’s sea is ${CITY_SEA_M} m deep at most, so the sea floor below ${rounded(rangeM[0])} m is cut flat.`;
    }
  } else if (coded && (min < rangeM[0] - halfCodeM || max > rangeM[1] + halfCodeM)) {
    yield `The ground runs from ${rounded(min)} to ${rounded(max)} m, and what lies outside the locked range is cut flat. Widen the range to keep it.`;
  }
  if (!sameSize(layout.grid, layout.size)) {
    yield `${label} needs square cells and certain sizes, so the map fills the north-west ${layout.grid.width} × ${layout.grid.height} samples, and the rest repeats its edge.`;
  }
  const steepening = Math.max(...spanM(source)) / CITY_SIDE_M;
  if (target === 'cities' && Math.abs(steepening - 1) > 0.02) {
    yield `The map is ${rounded(steepening * CITY_SIDE_M)} m across and the game’s is ${CITY_SIDE_M} m, so slopes there are ${steepening.toPrecision(2)} times as steep. Divide the height scale by that to keep them.`;
  }
  if (layout.grid.georeference?.cellSizeGiven && (format === 'tif' || format === 'asc')) {
    yield 'The file keeps the map’s coordinates, and has its cell size as a note. A GIS measures cells by the coordinates.';
  }
  if (voids > 0 && target && target !== 'gis') {
    yield `${label} knows no voids, and the map has ${voids}. They are written as ${coded ? 'the lowest code that no ground has' : 'NaN'}. Fill or crop them as the map is opened.`;
  }
}

/** Finds the faults that need no map, before any work is done. */
export function checkChoice(choice: ExportChoice): ExportChoice {
  const { format, rangeM, tileSize } = choice;
  const wanted = targetOf(choice.target);
  if (format && !wanted.formats.includes(format)) {
    throw new InputError(`${wanted.label} does not take heights as .${format}. Use .${wanted.formats.join(' or .')}.`);
  }
  if (rangeM) checkRange(rangeM);
  if (tileSize !== undefined) checkTileSize(wanted, tileSize);
  return choice;
}

export function planExport(
  grid: Grid,
  statistics: HeightStatistics,
  choice: ExportChoice,
  seaLevelM?: number,
  layout = layOut(grid, targetOf(choice.target), checkChoice(choice).tileSize),
): ExportPlan {
  const wanted = targetOf(choice.target);
  const { target, format = wanted.formats[0] } = checkChoice(choice);
  const coded = choice.rangeM ?? (target === 'cities' ? cityRange(statistics, seaLevelM) : fitRange(statistics));
  const plan: Omit<ExportPlan, 'warnings'> = {
    target,
    format,
    layout,
    rangeM: HEIGHT_FORMATS[format].coded ? coded : [statistics.min || 0, statistics.max || 0],
    rowOrder: target === 'unity' ? 'south-first' : 'north-first',
  };
  return { ...plan, warnings: [...warningsOf(grid, statistics, plan, choice.rangeM !== undefined)] };
}
