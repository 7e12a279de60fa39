/** The two forms in which undo keeps a change to the cells on the host. Reverting either turns it into its own redo. */
import { MAX_GROUND, MAX_SOIL, MAX_WATER, toGround, VOID } from '../core/cells.ts';
import { bands, type Rect, unionRect, wholeRect } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import type { MapState } from './state.ts';

const TILE = 64;
const STRIP_CELLS = 1 << 20;
/** Enough for a tile's number at any size. */
const TILES_A_ROW = 256;

export interface Change {
  readonly bytes: number;
  /** Returns the cells that it spans. */
  revert(state: MapState): Promise<Rect | undefined>;
}

/** A void holds no ground, and a reset may move the voids. */
function solid(word: number): number {
  return (word | 0) === VOID ? 0 : word | 0;
}

/** Writes cells in place of the `old` ones, and books the difference. */
async function exchange(
  { backend, fields, history }: MapState,
  rect: Rect,
  old: Uint32Array,
  next: Uint32Array,
): Promise<void> {
  let [ground, water] = [0, 0];
  for (let word = 0; word < old.length; word += 4) {
    ground += solid(next[word]) - solid(old[word]) + next[word + 2] - old[word + 2];
    water += next[word + 1] - old[word + 1];
  }
  history.undone.ground += BigInt(ground);
  history.undone.water += BigInt(water);
  await backend.write(fields.cells, next, rect);
}

/** What edits added to the ground and the water, by tile. It can be taken off again even if erosion has gone on since. */
export class Additions implements Change {
  bytes = 0;
  /** For the ground's word and the water's. A change in the water, with its sign, takes more than 32 bits. */
  private readonly tiles = [new Map<number, Int32Array | Float64Array>(), new Map<number, Int32Array | Float64Array>()];

  /** Notes what `work` does, which must stay within `rect`. */
  async track({ backend, fields }: MapState, rect: Rect, work: () => Promise<void>): Promise<void> {
    const before = await backend.read(fields.cells, rect);
    await work();
    const after = await backend.read(fields.cells, rect);
    for (const [word, tiles] of this.tiles.entries()) {
      for (let cell = 0; cell < before.length / 4; cell++) {
        const added = after[4 * cell + word] - before[4 * cell + word];
        if (added === 0) continue;
        const [x, y] = [rect.x + (cell % rect.width), rect.y + Math.floor(cell / rect.width)];
        const number = Math.floor(y / TILE) * TILES_A_ROW + Math.floor(x / TILE);
        let tile = tiles.get(number);
        if (!tile) {
          tile = new (word === 0 ? Int32Array : Float64Array)(TILE * TILE);
          tiles.set(number, tile);
          this.bytes += tile.byteLength;
        }
        tile[(y % TILE) * TILE + (x % TILE)] += added;
      }
    }
  }

  async revert(state: MapState): Promise<Rect | undefined> {
    const { backend, fields, grid } = state;
    const rows = new Map<number, Rect>();
    for (const number of this.tiles.flatMap((tiles) => [...tiles.keys()])) {
      const [x, y] = [TILE * (number % TILES_A_ROW), TILE * Math.floor(number / TILES_A_ROW)];
      const rect = { x, y, width: Math.min(TILE, grid.width - x), height: Math.min(TILE, grid.height - y) };
      rows.set(y, unionRect(rows.get(y) ?? rect, rect));
    }
    for (const rect of rows.values()) {
      const old = await backend.read(fields.cells, rect);
      const next = old.slice();
      for (let x = rect.x; x < rect.x + rect.width; x++) {
        const [ground, water] = this.tiles.map((tiles) =>
          tiles.get((rect.y / TILE) * TILES_A_ROW + Math.floor(x / TILE)),
        );
        for (let y = 0; y < rect.height; y++) {
          const [word, own] = [4 * (y * rect.width + x - rect.x), y * TILE + (x % TILE)];
          if (ground && (old[word] | 0) !== VOID) {
            next[word] = clamp((old[word] | 0) - ground[own], -MAX_GROUND, MAX_GROUND);
            ground[own] = next[word] - old[word];
          }
          // Water that has run off since cannot be taken back.
          if (water) {
            next[word + 1] = clamp(old[word + 1] - water[own], 0, Math.max(MAX_WATER, old[word + 1]));
            water[own] = next[word + 1] - old[word + 1];
          }
        }
      }
      await exchange(state, rect, old, next);
    }
    return rows.size > 0 ? [...rows.values()].reduce(unionRect) : undefined;
  }
}

/** One word of each of a strip's cells, or the value that they all have. */
type Plane = Uint32Array | number;

function planesOf(cells: Uint32Array): Plane[] {
  return [0, 1, 2, 3].map((word) => {
    let same = word;
    while (same < cells.length && cells[same] === cells[word]) same += 4;
    if (same >= cells.length) return cells[word];
    const plane = new Uint32Array(cells.length / 4);
    for (let cell = 0; cell < plane.length; cell++) plane[cell] = cells[4 * cell + word];
    return plane;
  });
}

type Clock = ReturnType<typeof clockOf>;

function clockOf({ storm, history: { ages, simpleTicks } }: MapState): {
  stormSteps: number;
  simpleTicks: number;
  ages: Pick<typeof ages, 'steps' | 'years' | 'raisedM'>;
} {
  return {
    stormSteps: storm.steps,
    simpleTicks,
    ages: { steps: ages.steps, years: ages.years, raisedM: ages.raisedM },
  };
}

/** All of the cells, and the models' time. The water comes back at rest. */
export class Snapshot implements Change {
  private readonly strips: Plane[][] = [];

  private constructor(
    private clock: Clock,
    private soilDepthM: number,
  ) {}

  /** Undefined if it would take more than `mostBytes`. */
  static async take(state: MapState, mostBytes: number): Promise<Snapshot | undefined> {
    const snapshot = new Snapshot(clockOf(state), state.parameters.soilDepthM);
    for (const strip of bands(wholeRect(state.grid), STRIP_CELLS)) {
      snapshot.strips.push(planesOf(await state.backend.read(state.fields.cells, strip)));
      if (snapshot.bytes > mostBytes) return undefined;
    }
    return snapshot;
  }

  get bytes(): number {
    return this.strips
      .flat()
      .reduce<number>((sum, plane) => sum + (typeof plane === 'number' ? 0 : plane.byteLength), 0);
  }

  async revert(state: MapState): Promise<Rect> {
    const { backend, fields, grid, storm, history, parameters } = state;
    // Parameters are not undone, so soil that one of them has added since stays.
    const addedSoil = toGround(parameters.soilDepthM) - toGround(this.soilDepthM);
    this.soilDepthM = parameters.soilDepthM;
    for (const [index, strip] of [...bands(wholeRect(grid), STRIP_CELLS)].entries()) {
      const old = await backend.read(fields.cells, strip);
      const next = new Uint32Array(old.length);
      for (const [word, plane] of this.strips[index].entries()) {
        for (let cell = 0; cell < next.length / 4; cell++)
          next[4 * cell + word] = typeof plane === 'number' ? plane : plane[cell];
      }
      for (let word = 3; addedSoil !== 0 && word < next.length; word += 4) {
        next[word] = (next[word] & ~MAX_SOIL) | clamp((next[word] & MAX_SOIL) + addedSoil, 0, MAX_SOIL);
      }
      this.strips[index] = planesOf(old);
      await exchange(state, strip, old, next);
      for (const faces of [fields.axisFlow, fields.diagonalFlow])
        await backend.write(faces, new Uint32Array(old.length / 4), strip);
    }
    const { stormSteps, simpleTicks, ages } = this.clock;
    this.clock = clockOf(state);
    storm.steps = stormSteps;
    history.simpleTicks = simpleTicks;
    Object.assign(history.ages, ages);
    return wholeRect(grid);
  }
}
