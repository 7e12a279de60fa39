/** Where a grid's cells lie in a GeoJSON file. */

import { messageOf } from '../../core/errors.ts';
import type { CellPoint, Grid } from '../../core/grid.ts';
import { georeferenceOf } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { converterOf } from './projection.ts';
import type { Pair } from './raster.ts';

export interface VectorFrame {
  readonly grid: Grid;
  /** Longitude and latitude, or else the coordinates of the map's GeoTIFFs. */
  place(point: CellPoint): Pair;
  /** Rows and columns are curves in this frame. */
  readonly curved: boolean;
  readonly warnings: readonly string[];
}

/** A nanodegree is a hundredth of the smallest cell, and so is this part of a metre or a foot. */
const STEPS_PER_DEGREE = 1e9;
const STEPS_PER_MAP_UNIT = 1e4;

function rounded([x, y]: Pair, steps: number): Pair {
  return [Math.round(x * steps) / steps, Math.round(y * steps) / steps];
}

export async function vectorFrame(grid: Grid): Promise<VectorFrame> {
  const georeference = georeferenceOf(grid);
  const { origin, step, frame } = georeference;
  const onMap = ([x, y]: CellPoint): Pair => [origin[0] + (x + 0.5) * step[0], origin[1] - (y + 0.5) * step[1]];
  const own = { grid, curved: false, place: (point: CellPoint) => rounded(onMap(point), STEPS_PER_MAP_UNIT) };
  if (frame === 'local') return { ...own, warnings: [] };

  try {
    const converter = await converterOf(georeference);
    const onGlobe = (point: CellPoint): Pair => {
      const [x, y] = onMap(point);
      const position: Pair = [x, frame === 'degrees' ? clamp(y, -90, 90) : y];
      return converter.convert(position);
    };
    const [east, south] = [grid.width - 0.5, grid.height - 0.5];
    const corners = [-0.5, east].flatMap((x) => [-0.5, south].flatMap((y) => onGlobe([x, y])));
    const [centre] = onGlobe([(grid.width - 1) / 2, (grid.height - 1) / 2]);
    if (![centre, ...corners].every(Number.isFinite)) throw new Error('the map reaches beyond its projection');
    const shift = Math.abs(centre) > 180 ? 360 * Math.round(centre / 360) : 0;
    const place = (point: CellPoint): Pair => {
      const [longitude, latitude] = onGlobe(point);
      // Longitudes run on past ±180°, so that no line jumps across the globe.
      const near = frame === 'degrees' ? onMap(point)[0] : centre;
      const turns = Math.round((longitude - near) / (360 + 1 / STEPS_PER_DEGREE));
      return rounded([longitude - 360 * turns - shift, latitude], STEPS_PER_DEGREE);
    };
    return { grid, curved: frame === 'projected', place, warnings: converter.warnings };
  } catch (error) {
    const warning =
      `The map's coordinate system cannot be converted to longitude and latitude (${messageOf(error)}), so the ` +
      'GeoJSON is in the coordinates of the GeoTIFFs. Assign their system to it, for example with ogr2ogr -a_srs.';
    const inDegrees = (point: CellPoint): Pair => rounded(onMap(point), STEPS_PER_DEGREE);
    return { ...own, ...(frame === 'degrees' && { place: inDegrees }), warnings: [warning] };
  }
}
