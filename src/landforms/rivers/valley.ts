/**
 * Cuts valleys, or piles up banks, along strokes. Around each stroke lies a trough: level across a core that is just
 * wide enough to hold an unbroken chain of cells, nearly level over its floor, and then ever steeper. Ground above any
 * trough is lowered towards it, so a cell on a trough has a lower neighbour towards the river or down it.
 * No ground loses much more than the river's own bed does, and that allowance fades to nothing, which leaves no wall.
 */
import { type FieldType, FLOATS } from '../../compute/field.ts';
import { definePass, eachCell, type UniformValues } from '../../compute/pass.ts';
import { largestIn, ulps } from '../../compute/rounding.ts';
import { clamp, mix, smoothstep } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import { VOID_HEIGHT } from '../../drainage/routes.ts';
import { TILE, TILES, tileWord } from './tiles.ts';

export const STROKES_A_ROW = 512;
export const STROKE_WORDS = 12;

/**
 * Three texels a stroke: its ends, in metres from its tile's first cell; its bed at each end, its floor and its slope;
 * and the most that it may move the ground, and how far from it that has faded out.
 */
export const STROKES: FieldType<'rgba32float'> = {
  format: 'rgba32float',
  coarse: () => ({ width: 3 * STROKES_A_ROW, height: 1 }),
};

const constants = {
  TILE,
  STROKES_A_ROW,
  VOID_HEIGHT,
  /** The floor's share of the side's slope. */
  FLOOR_SLOPE: 0.1,
  /** A side steepens up to this, or to a little more than it starts with. */
  STEEPEST: 0.55,
  LEAST_STEEPENING: 1.15,
  /** How far spurs and gullies shift a side, as a share of their spacing. More could turn its slope back. */
  SPURS: 0.2,
  /** What is kept of the old ground makes a side steeper by at most this share, and by at most this slope. */
  MOST_KEPT: 0.9,
  KEPT_SLOPE: 0.22,
} as const;

const uniforms = {
  cellSizeM: 'vec2f',
  /** The half-width of the level core. */
  coreM: 'f32',
  /** Over this distance a side's slope doubles. */
  steepeningM: 'f32',
  spurM: 'f32',
  /** 1 cuts valleys, and −1 piles banks. */
  way: 'f32',
  /** The share of the ground above a trough that is left, so that its sides keep their ridges and gullies. */
  kept: 'f32',
} as const;

export type Trough = UniformValues<typeof uniforms>;

/** How far a trough has risen at a distance from its stroke. `spur`, within ±1, shifts its side. */
export function rise(p: Trough, away: number, floorM: number, slope: number, spur: number): number {
  const beyond = Math.max(away - p.coreM, 0);
  const onFloor = Math.min(beyond, floorM);
  const shift = constants.SPURS * p.spurM;
  const onSide = (beyond - onFloor) * (1 + (spur * shift) / (beyond - onFloor + 2 * shift));
  const knee = p.steepeningM * (Math.max(constants.STEEPEST / slope, constants.LEAST_STEEPENING) - 1);
  const curved = Math.min(onSide, knee);
  return slope * (constants.FLOOR_SLOPE * onFloor + onSide + (curved * (onSide - curved / 2)) / p.steepeningM);
}

/** The share of a stroke's allowance that is left at a distance. */
export function fading(away: number, reachM: number): number {
  return 1 - smoothstep(0.35, 1, away / reachM);
}

export const valley = definePass({
  name: 'rivers/valley',
  constants,
  fields: { ground: ['update', FLOATS], tiles: ['read', TILES], strokes: ['read', STROKES] },
  uniforms,
  // Places and heights are good to a few ULPs of the largest, and the spurs' noise to one of the place on the map.
  tolerance: ({ ground, tiles, strokes, p }) =>
    ulps(4, largestIn(ground) + largestIn(strokes)) +
    ulps(1, (largestIn(tiles, 0, 4) + largestIn(tiles, 1, 4)) * largestIn(p.cellSizeM)),
  twin(context) {
    const { ground, tiles, strokes, p, width, rect } = context;
    eachCell(rect, width, (index, column, row) => {
      if (ground[index] === VOID_HEIGHT) return;
      const tile = tileWord(context, column, row);
      const x = (column % TILE) * p.cellSizeM[0];
      const y = (row % TILE) * p.cellSizeM[1];
      const [east, south] = [x + tiles[tile] * p.cellSizeM[0], y + tiles[tile + 1] * p.cellSizeM[1]];
      const spur = clamp(fractal(east / p.spurM, south / p.spurM, 2, 0.45, 21), -1, 1);
      let lowest = p.way * ground[index];
      for (let stroke = tiles[tile + 2]; stroke < tiles[tile + 2] + tiles[tile + 3]; stroke++) {
        const word = STROKE_WORDS * stroke;
        const pathX = strokes[word + 2] - strokes[word];
        const pathY = strokes[word + 3] - strokes[word + 1];
        const offsetX = x - strokes[word];
        const offsetY = y - strokes[word + 1];
        const along = clamp((offsetX * pathX + offsetY * pathY) / (pathX * pathX + pathY * pathY + 1e-12), 0, 1);
        const away = Math.sqrt((offsetX - along * pathX) ** 2 + (offsetY - along * pathY) ** 2);
        const bed = p.way * mix(strokes[word + 4], strokes[word + 5], along);
        const risen = rise(p, away, strokes[word + 6], strokes[word + 7], spur);
        const above = Math.max(p.way * ground[index] - bed - risen, 0);
        const trough =
          bed +
          risen +
          Math.min(p.kept * above, Math.min(constants.MOST_KEPT, constants.KEPT_SLOPE / strokes[word + 7]) * risen);
        const allowed = strokes[word + 8] * fading(away, strokes[word + 9]);
        lowest = Math.min(lowest, Math.max(trough, p.way * ground[index] - allowed));
      }
      ground[index] = p.way * lowest;
    });
  },
});
