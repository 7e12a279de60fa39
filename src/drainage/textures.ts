/** Drainage cut down to what a picture of it needs, so that it can stay on screen while the next is worked out. */

import { type Field, FLOATS, UINTS } from '../compute/field.ts';
import { call, definePass, eachCell } from '../compute/pass.ts';
import { InputError } from '../core/errors.ts';
import type { CellPoint } from '../core/grid.ts';
import { hash } from '../core/hash.ts';
import { clamp } from '../core/math.ts';
import { type Catchment, type FoundCatchment, findCatchment } from './catchment.ts';
import type { Drainage } from './drainage.ts';
import { ROUTE_CONSTANTS } from './routes.ts';

/**
 * A mark is a route's low 12 bits, its flags and direction; then its discharge, as the 12 bits of a float that tell
 * 2⁻⁶⁴ from 2⁶⁴ m³/s in steps of 3%; and then 8 bits that colour its basin, which are 0 in the sea and in voids.
 */
const FLOW_SHIFT = 12;
const FLOW_MASK = 4095;
const DROPPED_BITS = 18;
const LEAST_FLOW_CODE = 63 << 5;
export const BASIN_SHIFT = 24;
/** A flag that routes leave free: the cell is in the chosen catchment. */
export const CHOSEN = 128;

export const DRAINAGE_TEXTURE_CONSTANTS = {
  ...ROUTE_CONSTANTS,
  FLOW_SHIFT,
  FLOW_MASK,
  DROPPED_BITS,
  LEAST_FLOW_CODE,
  BASIN_SHIFT,
  CHOSEN,
} as const;

const asFloat = new Float32Array(1);
const asBits = new Int32Array(asFloat.buffer);

/** In m³/s. */
export function flowOf(mark: number): number {
  asBits[0] = (((mark >>> FLOW_SHIFT) & FLOW_MASK) + LEAST_FLOW_CODE) << DROPPED_BITS;
  return asFloat[0];
}

export const packDrainage = definePass({
  name: 'drainage/textures',
  constants: DRAINAGE_TEXTURE_CONSTANTS,
  fields: {
    routes: ['read', UINTS],
    discharge: ['read', FLOATS],
    filled: ['read', FLOATS],
    surface: ['read', FLOATS],
    /** Holds the basins' labels on entry. */
    marks: ['update', UINTS],
    /** Holds the seep on entry, and on return a lake's depth in metres, or on dry ground minus the seep. */
    depths: ['update', FLOATS],
  },
  /** The label of the chosen catchment, or 0. */
  uniforms: { label: 'u32' },
  tolerance: 0,
  twin({ routes, discharge, filled, surface, marks, depths, p, width, rect }) {
    eachCell(rect, width, (index) => {
      const basin = marks[index];
      const colour = basin === 0 ? 0 : 1 + (hash(basin, 0, 3) % 255);
      const chosen = basin !== 0 && basin === p.label ? CHOSEN : 0;
      asFloat[0] = discharge[index];
      const flow = clamp((asBits[0] >> DROPPED_BITS) - LEAST_FLOW_CODE, 0, FLOW_MASK);
      marks[index] = (routes[index] & (2 ** FLOW_SHIFT - 1)) | chosen | (flow << FLOW_SHIFT) | (colour << BASIN_SHIFT);
      depths[index] = filled[index] > surface[index] ? filled[index] - surface[index] : -depths[index];
    });
  },
});

export interface DrainageTextures {
  readonly marks: Field<'r32uint'>;
  readonly depths: Field<'r32float'>;
  /** As the drainage's setting has them. */
  readonly winds?: Float32Array;
  /** Whether a place was chosen. */
  readonly asked: boolean;
  /** Absent when no place was chosen, or it is not on land. */
  readonly catchment?: Catchment;
  destroy(): void;
}

/** Undefined where the place has none, as in the sea. */
export function chooseCatchment(
  drainage: Drainage,
  { place, snapCells }: { place: CellPoint; snapCells: number },
): Promise<FoundCatchment | undefined> {
  return findCatchment(drainage, place, snapCells).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  });
}

/** They outlive the drainage. Without `soaked` it has no seep. The catchment that was `found` is marked. */
export async function makeDrainageTextures(
  drainage: Drainage,
  soaked: boolean,
  asked = false,
  found?: FoundCatchment,
): Promise<DrainageTextures> {
  const { network, discharge } = drainage;
  const depths = await (soaked ? drainage.seepage() : network.scope.field(FLOATS));
  const marks = found?.basins ?? (await network.label());
  await network.run(
    call(packDrainage, {
      fields: { ...network.fields, discharge, marks, depths },
      p: { label: found?.label ?? 0 },
    }),
  );
  const kept = [network.scope.keep(marks), network.scope.keep(depths)];
  const destroy = (): void => {
    for (const field of kept) field.destroy();
  };
  return {
    marks,
    depths,
    winds: drainage.setting.winds,
    asked,
    catchment: found?.catchment,
    destroy,
  };
}
