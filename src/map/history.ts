import { Ages } from '../ages/ages.ts';
import { DAB_COUNTERS, type DabCounter } from '../brushes/move.ts';
import { Painting } from '../brushes/painting.ts';
import type { Backend } from '../core/backend.ts';
import type { MapFields } from '../core/cells.ts';
import type { Tally } from '../core/field.ts';
import type { Grid } from '../core/grid.ts';
import type { Heightmap } from '../core/heightmap.ts';
import type { MapScale } from '../core/parameters.ts';
import type { Scheduler } from '../core/scheduler.ts';
import { FLOOD_COUNTERS } from '../storm/steady.ts';
import type { Storm } from '../storm/storm.ts';
import { type Balance, balance, type Ledger, type Stock } from './ledger.ts';
import { takeStock } from './measure.ts';
import type { Moved } from './patching.ts';

/** All that a map gathers from the moment that it is opened or reset, apart from Storm's own state. */
export class History {
  readonly ages: Ages;
  readonly painting: Painting;
  readonly brushes: Tally<DabCounter>;
  readonly floods: Tally<'flooded'>;
  readonly earthworks: Moved = { carved: 0n, built: 0n };
  /** What Undo and Redo have added. */
  readonly undone: Balance = { water: 0n, ground: 0n };
  simpleTicks = 0;
  private readonly grid: Grid;

  constructor(
    backend: Backend,
    { grid, heights }: Heightmap,
    scale: MapScale,
    fields: MapFields,
    readonly initial: Stock,
  ) {
    this.grid = grid;
    this.ages = new Ages(backend, grid, scale, fields);
    this.painting = new Painting(grid, fields, heights);
    this.brushes = backend.createTally(DAB_COUNTERS);
    this.floods = backend.createTally(FLOOD_COUNTERS);
  }

  async ledger(scheduler: Scheduler, { fields, tally }: Storm): Promise<Ledger> {
    const [now, storm, ages, brushes, { flooded }] = await Promise.all([
      takeStock(scheduler, fields.cells),
      tally.read(),
      this.ages.counts(),
      this.brushes.read(),
      this.floods.read(),
    ]);
    const { initial, earthworks, undone } = this;
    return balance(this.grid, { initial, now, storm, ages, brushes, flooded, earthworks, undone });
  }

  destroy(): void {
    for (const resource of [this.ages, this.brushes, this.floods]) resource.destroy();
  }
}
