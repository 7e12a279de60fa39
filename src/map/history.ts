import { Ages } from '../ages/ages.ts';
import { DAB_COUNTERS, type DabCounter } from '../brushes/dab.ts';
import { Painting } from '../brushes/painting.ts';
import type { Backend } from '../core/backend.ts';
import type { MapFields } from '../core/cells.ts';
import type { Tally } from '../core/field.ts';
import type { Heightmap } from '../core/heightmap.ts';
import type { MapScale } from '../core/parameters.ts';
import { FLOOD_COUNTERS } from '../storm/steady.ts';
import type { Stock } from './ledger.ts';
import type { Moved } from './patching.ts';

/** All that a map gathers from the moment that it is opened or reset, apart from Storm's own state. */
export class History {
  readonly ages: Ages;
  readonly painting: Painting;
  readonly brushes: Tally<DabCounter>;
  readonly floods: Tally<'flooded'>;
  readonly earthworks: Moved = { carved: 0n, built: 0n };

  constructor(
    backend: Backend,
    { grid, heights }: Heightmap,
    scale: MapScale,
    fields: MapFields,
    readonly initial: Stock,
  ) {
    this.ages = new Ages(backend, grid, scale, fields);
    this.painting = new Painting(grid, fields.paint, heights);
    this.brushes = backend.createTally(DAB_COUNTERS);
    this.floods = backend.createTally(FLOOD_COUNTERS);
  }

  destroy(): void {
    for (const resource of [this.ages, this.brushes, this.floods]) resource.destroy();
  }
}
