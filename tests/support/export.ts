import { heightStatistics } from '../../src/core/heightmap.ts';
import { heightFiles } from '../../src/export/height-files.ts';
import { planExport } from '../../src/export/plan.ts';
import { joinPieces } from '../../src/formats/pieces.ts';
import { readHeightmap } from '../../src/formats/read.ts';

export async function collect(files) {
  const bytes = {};
  for await (const { name, pieces } of files) bytes[name] = await joinPieces(pieces);
  return bytes;
}

/** The files are called `map.EXTENSION`. */
export async function exportHeights(map, choice) {
  const plan = planExport(map.grid, heightStatistics(map.heights), choice);
  return { plan, files: await collect(heightFiles(map, plan, 'map')) };
}

/** With its sidecar, if it has one. */
export function readBack(files, name) {
  const sidecar = /\.(r16|r32|raw)$/.test(name) ? files[name.replace(/\w+$/, 'json')] : undefined;
  return readHeightmap(files[name], { name, sidecar });
}
