/** Builds a world that is too large for one map into a folder of the person's choice. */
import type { TileOrder } from '../../api/exports.ts';
import { buildTiles, type Terrain, type TileFolder } from '../../api/index.ts';
import { InputError } from '../../core/errors.ts';
import type { App } from '../app.ts';
import { sliceMs } from '../opening.ts';
import { tell } from '../page.ts';

type Picker = (options: { id: string; mode: 'readwrite' }) => Promise<FileSystemDirectoryHandle>;

/** The browser puts a file into place only when it is closed, so none is left half written. */
function folderOf(directory: FileSystemDirectoryHandle): TileFolder {
  return {
    async read(name) {
      const handle = await directory.getFileHandle(name).catch(() => undefined);
      return handle && new Uint8Array(await (await handle.getFile()).arrayBuffer());
    },
    async write(name, bytes) {
      const file = await (await directory.getFileHandle(name, { create: true })).createWritable();
      await file.write(bytes as Uint8Array<ArrayBuffer>);
      await file.close();
    },
  };
}

export async function exportTiles(app: App, terrain: Terrain, order: TileOrder): Promise<void> {
  const { showDirectoryPicker } = window as { showDirectoryPicker?: Picker };
  if (!showDirectoryPicker)
    throw new InputError(
      'This browser cannot write into a folder. Use Chrome or Edge, or save a project and give it to “thalweg build”.',
    );
  const directory = await showDirectoryPicker({ id: 'tiles', mode: 'readwrite' }).catch((error) => {
    if (error.name !== 'AbortError') throw error;
  });
  if (!directory) return;
  await app.job('Building the tiles', async (job) => {
    const { built, kept } = await buildTiles(terrain, folderOf(directory), { ...order, ...job, sliceMs: sliceMs(app) });
    const there = kept > 0 ? `, and ${kept} were there already` : '';
    tell(`Built ${built} tiles in ${directory.name}${there}. Its .txt file has the numbers to type in.`, 'lasting');
  });
}
