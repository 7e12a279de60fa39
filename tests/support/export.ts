import { heightStatistics } from '../../src/core/heightmap.ts';
import { heightFiles } from '../../src/export/height-files.ts';
import { planExport } from '../../src/export/plan.ts';
import { joinPieces } from '../../src/formats/pieces.ts';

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
