/** Turns a landscape's character into the uniforms of one refinement. Each form fades in at the cell size that can show it. */
import type { UniformValues } from '../../compute/pass.ts';
import { type Grid, meanCellSizeM, type Rect } from '../../core/grid.ts';
import { clamp, smoothstep } from '../../core/math.ts';
import type { enlarge } from './enlarge.ts';
import type { outcrops } from './outcrops.ts';
import type { wear } from './wear.ts';

/** What kind of ground a refinement makes. All of it is in metres or is a ratio, so it holds at any cell size. */
export interface Character {
  readonly seed: number;
  readonly wrap: boolean;
  /** Ground at or below it is only interpolated. */
  readonly seaLevelM: number;
  /** The catchment at which a channel begins. It sets the spacing of the smallest valleys. */
  readonly channelHeadM2: number;
  /** Each is 1 in ordinary mountains. */
  readonly gullies: number;
  readonly crags: number;
  readonly ledges: number;
  /** Gullies fade on fine cells, down to this share. */
  readonly finestGullies: number;
  /** The share of what the ground around it has lost that a hillslope gets back in each round. */
  readonly restore: number;
  /** How far valleys and coasts may move to the side. At 0 they stay where they are. */
  readonly wander: number;
  /** How much of that a coast takes. */
  readonly coasts: number;
  /** Bumps fade on fine cells, down to this. */
  readonly finestBumps: number;
  readonly bareSlope: number;
  /** The steepest slope that stands in average rock. */
  readonly cliffSlope: number;
  /** The slope of the beds. */
  readonly dip: number;
  /** Half of a valley floor's width, as a share of the root of its catchment. */
  readonly floorWidth: number;
  /** Ice has scoured the ground above it. */
  readonly iceLineM: number;
}

export const FLUVIAL_HILLS: Omit<Character, 'seed' | 'wrap' | 'seaLevelM'> = {
  channelHeadM2: 5000,
  gullies: 1,
  crags: 1,
  ledges: 1,
  finestGullies: 0.2,
  restore: 0.3,
  wander: 1,
  coasts: 0.55,
  finestBumps: 0,
  bareSlope: 0.8,
  cliffSlope: 0.68,
  dip: 0.5,
  floorWidth: 0.014,
  iceLineM: 1e6,
};

/** Part of a world, at one size. */
export interface Domain {
  /** Its sides need not be whole numbers of cells. */
  readonly world: Grid;
  readonly window: Rect;
  /** How far its cells lie east and south of the world's corner, in cells. */
  readonly phase?: readonly [number, number];
  /** Its sides do not join, even if the world's do. It may then reach round the world. */
  readonly cut?: boolean;
  /** Of erosion, in place of those that go with the world's size. */
  readonly rounds?: number;
}

export type RefineUniforms = UniformValues<typeof enlarge.uniforms & typeof wear.uniforms & typeof outcrops.uniforms>;

export const MOST_ROUNDS = 22;

/** The coarse levels lay out whole valleys, and cost little. A fine one adds only short gullies. */
export function roundsOf({ world: { width, height }, rounds }: Domain): number {
  const side = Math.sqrt(width * height);
  return rounds ?? (side < 700 ? MOST_ROUNDS : side < 1400 ? 12 : 6);
}

export function refineUniforms(parent: Domain, child: Domain, character: Character): RefineUniforms {
  const { world, window, phase = [0, 0], cut } = child;
  const { seed, channelHeadM2, gullies, crags, ledges, wander } = character;
  const cellM = meanCellSizeM(world);
  const cellsPerUnit = Math.sqrt(world.width * world.height);
  const rounds = roundsOf(child);
  const rock = Math.min(80 / cellM, 1) * (1 - smoothstep(150, 400, cellM));
  // Between the broad valleys of a large map, the ground steepens at every finer scale.
  const broad = smoothstep(100, 500, cellM);
  const bumps = gullies * (0.55 + 1.3 * broad) * Math.min(0.1 + (cellM / Math.sqrt(channelHeadM2)) ** 0.8, 1);
  return {
    ...character,
    wrap: Number(character.wrap && !cut),
    // Far enough below all ground, and safe to add up.
    seaLevelM: Math.max(character.seaLevelM, -1e6),
    levelSeed: seed + 16 * Math.round(4 * Math.log2(cellsPerUnit)),
    cellsPerUnit,
    unitM: cellM * cellsPerUnit,
    head: Math.log2(channelHeadM2),
    corner: [window.x, window.y],
    parentCorner: [parent.window.x, parent.window.y],
    parentSize: [parent.window.width, parent.window.height],
    worldSize: [Math.round(world.width), Math.round(world.height)],
    phase,
    period: character.wrap ? [Number.isInteger(world.width) ? world.width : 0, parent.world.width] : [0, 0],
    ratio: [parent.world.width / world.width, parent.world.height / world.height],
    bend: 0.9 * wander * Math.min(0.4 + cellM / 100, 1),
    raggedness: character.coasts * wander,
    bumps: Math.max(bumps, character.finestBumps),
    jitter: 0.3 * Math.min(gullies, 1) * (rounds > 6 ? 1 : 0.6),
    knolls: 0.3 * crags * rock * smoothstep(10, 50, cellM) * (1 - smoothstep(50, 100, cellM)),
    buried: 0.7 * (1 - broad),
    cutting: Math.min((4.6 * gullies * clamp((cellM / 100) ** 1.1, character.finestGullies, 1)) / rounds, 0.62),
    retreat: (1.2 * Math.min(gullies, 1)) / rounds,
    creep: (0.05 + Math.min(100 / cellM ** 2, 0.4)) / rounds,
    scree: Math.min(30 / cellM, 1) / rounds,
    crags: 0.34 * crags * rock * (1 - 0.6 * smoothstep(30, 50, cellM)),
    grit: 0.15 * crags * rock * (1 - smoothstep(30, 50, cellM)),
    ledges: 0.5 * ledges * rock,
    crests: 0.42 * Math.min(crags, 1) * rock,
  };
}
