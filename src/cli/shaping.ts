/** What `generate` and `rivers` share: rivers given as text, and the report of what was built. */
import { InvalidArgumentError } from 'commander';
import type { ShapingResult } from '../api/editing.ts';
import type { CellPoint } from '../core/grid.ts';

export interface RiverOptions {
  readonly river?: CellPoint[][];
}

function parseRiver(text: string, earlier: readonly CellPoint[][] = []): CellPoint[][] {
  const pairs = text
    .trim()
    .replace(/\s*,\s*/g, ',')
    .split(/[\s;]+/);
  if (pairs.every((pair) => /^\d+(\.\d+)?,\d+(\.\d+)?$/.test(pair))) {
    return [...earlier, pairs.map((pair) => pair.split(',').map(Number) as [number, number])];
  }
  throw new InvalidArgumentError(
    'It must be one or more of COLUMN,ROW with spaces between, such as "40,12 55,30 61,58".',
  );
}

export const RIVER_OPTION = [
  '--river <places>',
  'add a river through "COLUMN,ROW COLUMN,ROW …", or from the bay at one place; may be repeated',
  parseRiver,
] as const;

export function shapingFacts({ built, refused }: ShapingResult): Pick<ShapingResult, 'built' | 'refused'> {
  return { built, refused };
}

export function shapingRows({ built, refused }: Pick<ShapingResult, 'built' | 'refused'>): string[][] {
  const none =
    refused.length > 0 ? `; ${refused.length} more ${refused.length > 1 ? 'bays take' : 'bay takes'} no river` : '';
  return [
    ['Bay rivers', `${built.bayRivers}${none}`],
    ['Deltas', `${built.deltas}`],
    ['Estuaries', `${built.estuaries}`],
  ];
}
