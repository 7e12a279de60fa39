import { heightStatistics } from '../../src/core/heightmap.ts';
import { heightFiles } from '../../src/io/export/height-files.ts';
import { planExport } from '../../src/io/export/plan.ts';
import { joinPieces } from '../../src/io/formats/pieces.ts';
import { readHeightmap } from '../../src/io/formats/read.ts';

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

/** An export's files, by name. */
export async function filesOf(files) {
  const all = {};
  for await (const { name, bytes } of files) all[name] = bytes;
  return all;
}
