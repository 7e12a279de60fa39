/** A georeference as JSON, in a project and in the exports that have no other way to keep their place. */
import * as v from 'valibot';
import type { Georeference } from '../../core/grid.ts';
import { damaged } from './raster.ts';

const finite = v.pipe(v.number(), v.finite());
const positive = v.pipe(finite, v.gtValue(0));

export const GEOREFERENCE_ENTRIES = {
  origin: v.tuple([finite, finite]),
  step: v.tuple([positive, positive]),
  frame: v.picklist(['local', 'projected', 'mercator', 'degrees']),
  geoKeys: v.optional(v.record(v.string(), v.union([finite, v.string(), v.array(finite)]))),
  cellSizeGiven: v.optional(v.boolean()),
};

export function parseGeoreference(json: unknown, format: string): Georeference | undefined {
  const { success, output } = v.safeParse(v.optional(v.object(GEOREFERENCE_ENTRIES)), json);
  if (!success) throw damaged(format, 'its note of the map’s place is not valid');
  return output;
}

/** Without the nodata value, which belongs to the file that was read. */
export function georeferenceJson(georeference: Georeference | undefined): Georeference | undefined {
  return georeference && { ...georeference, nodata: undefined };
}
