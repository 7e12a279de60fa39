/** A window of a map, copied to the host as a small map of its own. Nothing done with it can touch the original. */

import type { Backend } from '../compute/backend.ts';
import { type Field, type FieldData, wordsPerTexel } from '../compute/field.ts';
import { eachCell } from '../compute/pass.ts';
import type { Scope } from '../compute/scope.ts';
import { type CellPoint, type Grid, isWhole, type Rect, rowCellSizeM, type Size } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { paintSize, paintStride } from '../domain/paint.ts';
import type { MapScale } from '../domain/parameters.ts';
import type { TerrainParameters } from '../engine/parameters.ts';
import { PROCESS_LAYERS } from '../engine/processes.ts';
import type { Terrain } from '../engine/terrain.ts';
import { createFields, type ProcessFields, readFlows } from '../processes/fields.ts';
import type { Clock, ProcessMap } from '../processes/process.ts';
import { highFace, lowFace, packFaces } from '../processes/storm/faces.ts';

type Name = keyof ProcessFields;

export interface Excerpt {
  /** Where it lies on the map. */
  readonly rect: Rect;
  readonly grid: Grid;
  readonly scale: MapScale;
  readonly parameters: TerrainParameters;
  readonly data: { readonly [K in Name]: FieldData<ProcessFields[K]['type']['format']> };
  /** Those that processes have added. */
  readonly layers: Readonly<Record<string, FieldData>>;
  readonly clock: Readonly<Clock>;
  readonly painted: boolean;
  readonly masked: boolean;
}

/** At most `side` cells each way, and as near to being centred as the map's edges allow. */
export function windowAround(map: Size, centre: CellPoint, side: number): Rect {
  const [width, height] = [Math.min(side, map.width), Math.min(side, map.height)];
  const x = clamp(Math.round(centre[0] - (width - 1) / 2), 0, map.width - width);
  const y = clamp(Math.round(centre[1] - (height - 1) / 2), 0, map.height - height);
  return { x, y, width, height };
}

function gridOf(map: Grid, { x, y, width, height }: Rect): Grid {
  const grid = { width, height, cellSizeM: rowCellSizeM(map, y + (height - 1) / 2) };
  if (!map.georeference) return grid;
  const { origin, step } = map.georeference;
  return { ...grid, georeference: { ...map.georeference, origin: [origin[0] + x * step[0], origin[1] - y * step[1]] } };
}

/** The window's paint is finer than a large map's, and each of its texels takes the one that it lies in. */
async function readCoarse(
  backend: Backend,
  field: Field<'r32float' | 'rgba32float'>,
  map: Size,
  rect: Rect,
): Promise<Float32Array> {
  const [all, words, size] = [await backend.read(field), wordsPerTexel(field.type.format), paintSize(rect)];
  const texelOf = (first: number, own: number): number =>
    Math.floor((first + own * paintStride(rect)) / paintStride(map));
  const part = new Float32Array(words * size.width * size.height);
  eachCell({ x: 0, y: 0, ...size }, size.width, (index, x, y) => {
    const word = words * (texelOf(rect.y, y) * field.width + texelOf(rect.x, x));
    part.set(all.subarray(word, word + words), words * index);
  });
  return part;
}

/** A face that leaves the grid must hold 0. */
function closeFaces({ width, height }: Size, axisFlow: Uint32Array, diagonalFlow: Uint32Array): void {
  eachCell({ x: 0, y: 0, width, height }, width, (index, x, y) => {
    const [east, south] = [x < width - 1, y < height - 1];
    if (east && south) return;
    axisFlow[index] = packFaces(east ? lowFace(axisFlow[index]) : 0, south ? highFace(axisFlow[index]) : 0);
    diagonalFlow[index] = 0;
  });
}

/** A window that is cut from a larger map has open edges, whatever the map's are. */
export function takeExcerpt(terrain: Terrain, rect: Rect): Promise<Excerpt> {
  return terrain.inspect(async ({ backend, grid, fields, layers, painting, clock, parameters }) => {
    await painting.send(backend);
    const data = {
      cells: await backend.read(fields.cells, rect),
      ...(await readFlows(backend, fields, rect)),
      paint: await readCoarse(backend, fields.paint, grid, rect),
      mask: await readCoarse(backend, fields.mask, grid, rect),
    };
    closeFaces(rect, data.axisFlow, data.diagonalFlow);
    return {
      rect,
      grid: gridOf(grid, rect),
      scale: terrain.scale,
      parameters: isWhole(grid, rect) ? parameters : { ...parameters, edges: 'open' },
      data,
      layers: Object.fromEntries(
        await Promise.all(Object.entries(layers).map(async ([name, field]) => [name, await backend.read(field, rect)])),
      ),
      clock: { ...clock },
      painted: painting.uneven,
      masked: painting.masked,
    };
  });
}

/** Puts an excerpt on a backend. `scope` owns it. */
export async function placeExcerpt(backend: Backend, scope: Scope, excerpt: Excerpt): Promise<ProcessMap> {
  const { grid, scale, data } = excerpt;
  const [fields, layers]: [ProcessFields, Record<string, Field>] = [await createFields(scope), {}];
  for (const [name, values] of Object.entries(data)) await backend.write(fields[name as Name], values);
  for (const [name, { type }] of Object.entries(PROCESS_LAYERS)) {
    layers[name] = await scope.field(type);
    if (excerpt.layers[name]) await backend.write(layers[name], excerpt.layers[name]);
  }
  return { backend, grid, scale, fields, layers, clock: { ...excerpt.clock } };
}
