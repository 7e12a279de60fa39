/**
 * Makes any window of a map at any finer cell size. The map is doubled level by level, each on cells that are anchored to
 * it, and each with a halo that is then cut off. So a cell's height follows from its place alone, and windows on one
 * lattice agree wherever and whenever they are made.
 */
import { FLOATS } from '../../compute/field.ts';
import type { JobOptions, Scheduler } from '../../compute/scheduler.ts';
import { scoped } from '../../compute/scope.ts';
import { cellAreaM2, meanCellSizeM, type Rect, sharedRect } from '../../core/grid.ts';
import { type HeightStatistics, MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { clamp, mix } from '../../core/math.ts';
import { cropped, paste } from '../../core/raster.ts';
import { GROUND_UNITS_PER_M, toGround } from '../../domain/cells.ts';
import { type Character, type Domain, FLUVIAL_HILLS, refineUniforms } from '../refine/coefficients.ts';
import { type Ground, refine } from '../refine/refine.ts';
import { cutBeds } from './beds.ts';
import { cellsUnder, type Lattice, latticesDownTo, OWN_CELLS, type Window, worldOn } from './lattice.ts';
import type { Parent } from './parent.ts';
import { FITTING_CELLS, fitRoughness, type Level } from './roughness.ts';
import { sampleOn } from './sample.ts';
import { type Bend, STREAM_REACH_CELLS, type StreamPiece, streamsIn } from './streams.ts';

/** A larger window is made in parts of at most this side, which bounds the GPU's memory. */
const PART_SIDE = 2048;
/** The parent's cells around its own that an enlargement reads. */
const ENLARGING_CELLS = 7;
/** New ground may lie this share of the map's range of heights above it or below. */
const OVERSHOOT = 0.04;
/** A channel begins below this share of one of the map's own cells, or sooner if those are large. */
const HEAD_CELLS = 0.2;
/** About this share of a level's bends is left once its roughness has been fitted. */
const KEPT_BEND = 0.6;

export interface Detail {
  /** 1 is as rough as real ground. */
  readonly strength: number;
  /** For each cell of the parent's layers, the share of the detail that it goes without. */
  readonly kept?: Float32Array;
}

export interface Refined {
  readonly heights: Float32Array;
  /** log₂ of each cell's catchment in m², if it was asked for. */
  readonly flow?: Float32Array;
}

function characterOf({ grid, wrap, seaLevelM }: Parent, { strength }: Detail): Character {
  return {
    ...FLUVIAL_HILLS,
    // Nothing is known of the map's rock.
    ledges: 0,
    cliffSlope: 1e6,
    finestGullies: 0.4,
    finestBumps: 0.8,
    restore: 0.42,
    channelHeadM2:
      grid.surroundings?.channelHeadM2 ?? Math.min(HEAD_CELLS * cellAreaM2(grid), FLUVIAL_HILLS.channelHeadM2),
    wander: 1.2,
    coasts: 0.85 * Math.min(strength, 1),
    seed: 1,
    wrap,
    seaLevelM,
  };
}

/** The least height that detail gives a map, and the greatest. */
export function rangeWithDetail({ min, max }: HeightStatistics): [number, number] {
  const overM = OVERSHOOT * (max - min || 0);
  return [Math.max((min || 0) - overM, -MAX_HEIGHT_M), Math.min((max || 0) + overM, MAX_HEIGHT_M)];
}

export class Pyramid {
  readonly character: Character;
  readonly rangeM: readonly [number, number];
  /** The map's own cells, and then each level. */
  private readonly lattices: readonly Lattice[];
  private readonly bends: readonly Bend[];

  constructor(
    private readonly scheduler: Scheduler,
    readonly parent: Parent,
    readonly lattice: Lattice,
    private readonly detail: Detail,
  ) {
    this.character = characterOf(parent, detail);
    this.rangeM = rangeWithDetail(parent.statistics);
    this.lattices = [OWN_CELLS, ...(detail.strength > 0 ? latticesDownTo(lattice) : [])];
    const anywhere = { x: 0, y: 0, width: 1, height: 1 };
    this.bends = this.lattices.slice(1).map((_, level) => {
      const [above, own] = [level, level + 1].map((index) => this.domainOf(index, anywhere));
      const { bend, cellsPerUnit, levelSeed } = refineUniforms(above, own, this.character);
      const amplitude = KEPT_BEND * Math.min(detail.strength, 1) * bend * this.lattices[level].step[0];
      return { cellM: meanCellSizeM(own.world), amplitude, cellsPerUnit, seed: levelSeed };
    });
  }

  /** The part of a rectangle of the last level that lies on the map. */
  within(rect: Rect, lattice = this.lattice): Rect {
    const { grid, wrap } = this.parent;
    const world = worldOn(grid, lattice);
    const [width, height] = [world.width, world.height].map((side, axis) => Math.ceil(side - lattice.phase[axis]));
    return sharedRect(rect, { ...(wrap ? rect : { x: 0, width }), y: 0, height }) as Rect;
  }

  /** The streams that may touch some cells of the last level. */
  streams(rect: Rect, leastM3PerS = 0): StreamPiece[] {
    const cells = cellsUnder({ ...this.lattice, rect }, OWN_CELLS, STREAM_REACH_CELLS);
    return [...streamsIn(this.parent, cells, this.bends, leastM3PerS)];
  }

  /** The share of the detail that each cell goes without, if any does. */
  private keptOn(rect: Rect): Float32Array | undefined {
    const { kept } = this.detail;
    return kept && sampleOn(this.parent, kept, { ...this.lattice, rect });
  }

  /** `rect` must lie `within` the map. */
  async make(rect: Rect, job: JobOptions = {}, withFlow = false): Promise<Refined> {
    const heights = new Float32Array(rect.width * rect.height);
    const flow = withFlow ? new Float32Array(heights.length) : undefined;
    const [columns, rows] = [rect.width, rect.height].map((side) => Math.ceil(side / (1.05 * PART_SIDE)));
    const [width, height] = [Math.ceil(rect.width / columns), Math.ceil(rect.height / rows)];
    for (let part = 0; part < columns * rows; part++) {
      const [x, y] = [rect.x + (part % columns) * width, rect.y + Math.floor(part / columns) * height];
      const own = sharedRect(rect, { x, y, width, height }) as Rect;
      const onProgress = (done: number): void => job.onProgress?.((part + done) / (columns * rows));
      const made = await this.makePart(own, { signal: job.signal, onProgress }, withFlow);
      paste(made.heights, own, heights, rect);
      if (made.flow && flow) paste(made.flow, own, flow, rect);
    }
    return { heights, flow };
  }

  /** Valleys are laid out on the wider cells, and narrow ones add only short gullies. */
  private roundsOn(level: number): number {
    const cellM = meanCellSizeM(worldOn(this.parent.grid, this.lattices[level]));
    return cellM > 150 ? 16 : cellM > 40 ? 11 : 7;
  }

  private domainOf(level: number, window: Rect): Domain {
    const lattice = this.lattices[level];
    const world = worldOn(this.parent.grid, lattice);
    return { world, window, phase: lattice.phase, cut: true, rounds: this.roundsOn(level) };
  }

  /** For each level, the cells that must be made for those of `rect` to be right. */
  private windowsFor(rect: Rect): Window[] {
    const windows: Window[] = [];
    let needed: Window = { ...this.lattice, rect };
    for (let level = this.lattices.length - 1; level >= 0; level--) {
      const lattice = this.lattices[level];
      const margin =
        (windows.length > 0 ? ENLARGING_CELLS : 0) + (level > 0 ? 2 * this.roundsOn(level) + 1 + FITTING_CELLS : 0);
      needed = { ...lattice, rect: this.within(cellsUnder(needed, lattice, margin), lattice) };
      windows.unshift(needed);
    }
    return windows;
  }

  private async makePart(rect: Rect, job: JobOptions, withFlow: boolean): Promise<Refined> {
    const { parent, rangeM } = this;
    const { layers } = parent;
    const window = { ...this.lattice, rect };
    const plain = (): Float32Array => sampleOn(parent, layers.heights, window, true);
    const { heights, flow } =
      this.lattices.length > 1
        ? await this.refined(rect, job, withFlow)
        : { heights: plain(), flow: withFlow ? sampleOn(parent, layers.areas, window).map(Math.log2) : undefined };
    const kept = this.keptOn(rect);
    const level = kept?.some((share) => share > 0) ? plain() : undefined;
    const voids = layers.voids && sampleOn(parent, layers.voids, window);
    for (let cell = 0; cell < heights.length; cell++) {
      if (kept && level && kept[cell] > 0) heights[cell] = mix(heights[cell], level[cell], kept[cell]);
      heights[cell] =
        voids && voids[cell] > 0.5 ? NaN : toGround(clamp(heights[cell], rangeM[0], rangeM[1])) / GROUND_UNITS_PER_M;
    }
    return { heights, flow };
  }

  private refined(rect: Rect, { signal, onProgress }: JobOptions, withFlow: boolean): Promise<Refined> {
    const { scheduler, parent, character } = this;
    const { backend } = scheduler;
    const [first, ...windows] = this.windowsFor(rect);
    const costs = windows.map(({ rect: { width, height } }) => width * height);
    const cost = costs.reduce((a, b) => a + b);
    return scoped(backend, first.rect, async (scope) => {
      const leastM2 = 0.01 * cellAreaM2(parent.grid);
      const logarithms = parent.cut(parent.layers.areas, first.rect).map((own) => Math.log2(Math.max(own, leastM2)));
      let upper: Level = { ...first, heights: parent.cut(parent.layers.heights, first.rect) };
      let ground: Ground = {
        ...this.domainOf(0, first.rect),
        surface: await scope.filled(FLOATS, first.rect.width, upper.heights),
        flow: await scope.filled(FLOATS, first.rect.width, logarithms),
      };
      let done = 0;
      for (const [index, window] of windows.entries()) {
        const above = ground;
        ground = await refine(scheduler, scope, above, this.domainOf(index + 1, window.rect), character, {
          signal,
          onProgress: (share) => onProgress?.((done + share * costs[index]) / cost),
        });
        scope.free(above.surface, above.flow);
        done += costs[index];
        const heights = await backend.read(ground.surface);
        await fitRoughness(parent, upper, { ...window, heights }, this.detail.strength);
        upper = { ...window, heights };
        const cells = cellsUnder(window, OWN_CELLS, STREAM_REACH_CELLS);
        await cutBeds(parent, window, [...streamsIn(parent, cells, this.bends.slice(0, index + 1))], heights);
        if (index < windows.length - 1) await backend.write(ground.surface, heights);
      }
      const flow = withFlow ? cropped(await backend.read(ground.flow), upper.rect, rect) : undefined;
      return { heights: cropped(upper.heights, upper.rect, rect), flow };
    });
  }
}
