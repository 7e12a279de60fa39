import { download, fileNameOf, fileTask } from './files.ts';
import type { OpenMap } from './open-map.ts';
import { tell } from './page.ts';

export type SaveFormat = 'geoTiff' | 'png';

/** Downloads the map's heights, and tells the scale that another program needs to read them. */
export async function saveHeights({ terrain, name }: OpenMap, format: SaveFormat, signal: AbortSignal): Promise<void> {
  const { grid } = terrain;
  const saved = await fileTask(format, { grid, heights: (await terrain.read('height')).height }, signal);
  const fileName = fileNameOf(name, format === 'png' ? 'png' : 'tif');
  download(fileName, saved.bytes);
  const range =
    'rangeM' in saved ? `, black ${saved.rangeM[0].toFixed(3)} m and white ${saved.rangeM[1].toFixed(3)} m` : '';
  const cell = grid.cellSizeM.map((side) => Number(side.toPrecision(6))).join(' × ');
  tell(`Saved ${fileName}: ${grid.width} × ${grid.height} cells of ${cell} m, north row first${range}.`);
}
