/** The library's way to an export for a game engine or a GIS. */

import type { JobOptions } from '../../compute/scheduler.ts';
import { checkArgument, checkOptionNames } from '../../core/arguments.ts';
import { InputError } from '../../core/errors.ts';
import { checkValueCount } from '../../core/grid.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import { Terrain } from '../../engine/terrain.ts';
import { joinPieces } from '../formats/pieces.ts';
import { LayerWriter } from './layer-writer.ts';
import { EXPORT_LAYERS, type ExportLayer } from './layers.ts';
import { type ExportChoice, planExport } from './plan.ts';
import { sourceOfTerrain } from './source.ts';
import { HEIGHT_FORMATS, TARGETS, targetOf } from './targets.ts';

export interface ExportOptions extends ExportChoice, JobOptions {
  /** By default, the target's. */
  readonly layers?: readonly ExportLayer[];
  /** The heights before erosion, which `wear` and `deposit` are measured from. */
  readonly openedHeights?: Float32Array;
  readonly meshErrorM?: number;
}

const OPTIONS = [
  'target',
  'layers',
  'format',
  'rangeM',
  'tileSize',
  'meshErrorM',
  'openedHeights',
  'signal',
  'onProgress',
];

function checkName(kind: string, name: string | undefined, known: readonly string[]): void {
  if (name === undefined || known.includes(name)) return;
  throw new InputError(`There is no ${kind} ${JSON.stringify(name)}. Choose from: ${known.join(', ')}.`);
}

/** Gives the files one at a time. The last is `notes.txt`, with the numbers to type in and any warnings. */
export async function* exportTerrain(
  terrain: Terrain,
  options: ExportOptions = {},
): AsyncGenerator<{ name: string; bytes: Uint8Array<ArrayBuffer> }> {
  checkArgument(terrain instanceof Terrain, 'exportTerrain', 'a Terrain. Make one with Terrain.create');
  checkOptionNames('exportTerrain', options, OPTIONS);
  const { target, format, openedHeights, meshErrorM, signal, onProgress } = options;
  checkName('target', target, Object.keys(TARGETS));
  checkName('height format', format, Object.keys(HEIGHT_FORMATS));
  const { layers = targetOf(target).layers } = options;
  checkArgument(Array.isArray(layers), 'exportTerrain', 'its layers as an array of names');
  for (const layer of layers) checkName('layer', layer, EXPORT_LAYERS);
  if (openedHeights) checkValueCount(terrain.grid.width, terrain.grid.height, openedHeights.length);
  const source = sourceOfTerrain(terrain, openedHeights);
  const plan = planExport(terrain.grid, heightStatistics(await source.heights()), options, source.settings.seaLevelM);
  for await (const { name, pieces } of new LayerWriter(source).files(
    { plan, layers, meshErrorM, notes: true },
    onProgress,
  )) {
    signal?.throwIfAborted();
    yield { name, bytes: await joinPieces(pieces) };
  }
}
