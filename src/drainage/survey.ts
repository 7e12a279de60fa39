import type { Grid } from '../core/grid.ts';
import type { DrainageParameters } from './parameters.ts';

/** A map's drainage on the host, for the work that is serial by nature: closed lakes, outlines and reaches. */
export interface Survey {
  readonly grid: Grid;
  readonly parameters: DrainageParameters;
  /** The ground, in metres; `VOID_HEIGHT` in a void. */
  readonly surface: Float32Array;
  /** The top of any lake, and elsewhere the ground. */
  readonly level: Float32Array;
  /** As `routes.ts` describes them. */
  readonly routes: Uint32Array;
  /** In m³/s. Under a lake it is net of evaporation so far, and may be negative. */
  readonly discharge: Float32Array;
}
