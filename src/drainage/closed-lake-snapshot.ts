/** Brings to the host only what lies under and beside closed lakes. The pages of an array that are never written take no memory. */
import type { Backend } from '../compute/backend.ts';
import type { Field } from '../compute/field.ts';
import { bands, type Grid, type Rect, wholeRect } from '../core/grid.ts';
import type { Network } from './network.ts';
import type { DrainageParameters } from './parameters.ts';
import { EXIT, Neighbours } from './routes.ts';
import { hasTrueDischarge } from './snapshot.ts';
import { TimeSlicer } from './time-slicer.ts';

/** Cells are wanted in runs of this many, in reading order. */
const RUN_CELLS = 256;
const STRIP_CELLS = 1 << 20;

/** The floats are 0 away from closed lakes. */
export interface LakeBedSnapshot {
  readonly grid: Grid;
  readonly parameters: DrainageParameters;
  /** Of the lakes that lose more than they get. */
  readonly exits: readonly number[];
  readonly routes: Uint32Array;
  readonly surface: Float32Array;
  /** The top of any lake, and elsewhere the ground. */
  readonly level: Float32Array;
  /** In m³/s. */
  readonly discharge: Float32Array;
}

/** The part of a map that closed lakes cover, with their shores. */
export class LakeBedCells {
  private readonly wanted: Uint8Array;

  /** `covered` is 1 for each run that has a cell of a lake. */
  constructor(
    private readonly backend: Backend,
    private readonly grid: Grid,
    covered: Uint8Array,
  ) {
    this.wanted = new Uint8Array(covered.length);
    for (let run = covered.indexOf(1); run >= 0; run = covered.indexOf(1, run + 1)) {
      // Across a wrapped seam, a neighbour is up to two rows away in reading order.
      for (let rows = -2; rows <= 2; rows++) {
        const first = run * RUN_CELLS + rows * grid.width;
        const [from, to] = [Math.floor((first - 1) / RUN_CELLS), Math.floor(first / RUN_CELLS) + 2];
        this.wanted.fill(1, Math.max(from, 0), Math.max(to, 0));
      }
    }
  }

  async read(field: Field<'r32float'>): Promise<Float32Array> {
    const values = new Float32Array(this.grid.width * this.grid.height);
    for (const [strip, first, end] of this.strips())
      this.copy(await this.backend.read(field, strip), values.subarray(first, end), first);
    return values;
  }

  async write(field: Field<'r32float'>, values: Float32Array): Promise<void> {
    for (const [strip, first, end] of this.strips()) {
      const own = await this.backend.read(field, strip);
      await this.backend.write(field, this.copy(values.subarray(first, end), own, first), strip);
    }
  }

  /** Both arrays start at the cell `first`. Returns `to`. */
  copy(from: Float32Array, to: Float32Array, first = 0): Float32Array {
    for (let run = Math.floor(first / RUN_CELLS); run * RUN_CELLS < first + from.length; run++) {
      if (!this.wanted[run]) continue;
      const start = Math.max(run * RUN_CELLS - first, 0);
      to.set(from.subarray(start, (run + 1) * RUN_CELLS - first), start);
    }
    return to;
  }

  private *strips(): Generator<[strip: Rect, first: number, end: number]> {
    for (const strip of bands(wholeRect(this.grid), STRIP_CELLS)) {
      const [first, end] = [strip.y * strip.width, (strip.y + strip.height) * strip.width];
      const runs = this.wanted.subarray(Math.floor(first / RUN_CELLS), Math.ceil(end / RUN_CELLS));
      if (runs.includes(1)) yield [strip, first, end];
    }
  }
}

function listExits(routes: Uint32Array, discharge: Float32Array, first: number, exits: number[]): void {
  for (let i = 0; i < discharge.length; i++) if (discharge[i] < 0 && routes[first + i] & EXIT) exits.push(first + i);
}

async function coveredRuns(lattice: Neighbours, routes: Uint32Array, exits: readonly number[]): Promise<Uint8Array> {
  const covered = new Uint8Array(Math.ceil(routes.length / RUN_CELLS));
  const waiting = [...exits];
  const add = (donor: number): void => {
    if (!hasTrueDischarge(routes[donor])) waiting.push(donor);
  };
  await new TimeSlicer().repeat(() => {
    const cell = waiting.pop();
    if (cell === undefined) return false;
    covered[Math.floor(cell / RUN_CELLS)] = 1;
    lattice.eachDonor(cell, routes[cell], add);
    return true;
  });
  return covered;
}

export async function readLakeBeds(
  { grid, fields, scheduler: { backend } }: Network,
  flows: Field<'r32float'>,
  parameters: DrainageParameters,
): Promise<{ snapshot: LakeBedSnapshot; beds: LakeBedCells }> {
  const routes = await backend.read(fields.routes);
  const exits: number[] = [];
  for (const strip of bands(wholeRect(grid), STRIP_CELLS))
    listExits(routes, await backend.read(flows, strip), strip.y * grid.width, exits);
  const lattice = new Neighbours(grid, parameters.edges === 'wrapped');
  const beds = new LakeBedCells(backend, grid, await coveredRuns(lattice, routes, exits));
  const [surface, level] = [await beds.read(fields.surface), await beds.read(fields.filled)];
  return { snapshot: { grid, parameters, exits, routes, surface, level, discharge: await beds.read(flows) }, beds };
}
