/** The fields and uniforms of `route`, which its GPU kernels and its CPU twin share. */
import { FLOATS, UINTS } from '../compute/field.ts';
import { ROWS } from './routes.ts';

export const ROUTE_FIELDS = {
  surface: ['read', FLOATS],
  rows: ['read', ROWS],
  filled: ['write', FLOATS],
  routes: ['write', UINTS],
} as const;

export const ROUTE_UNIFORMS = {
  wrap: 'u32',
  openEdges: 'u32',
  /** `VOID_HEIGHT` for no sea. */
  seaLevelM: 'f32',
  /** Each candidate's slope is scaled by a hash between 1 − jitter and 1, which hides the grid from erosion. */
  jitter: 'f32',
  seed: 'u32',
  /** If it is not −1, voids are walls and water leaves at this cell, which all the ground must be joined to. */
  onlyOutlet: 'i32',
} as const;

export type RouteFields = typeof ROUTE_FIELDS;
export type RouteUniforms = typeof ROUTE_UNIFORMS;
