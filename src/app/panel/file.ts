import type GUI from 'lil-gui';
import type { App } from '../app.ts';
import { chooseFile } from '../files/files.ts';
import { reopen } from '../files/import-file.ts';
import { report } from '../page.ts';
import { addButtons } from './controls.ts';

export function addFile(app: App, folder: GUI): void {
  addButtons(folder, [
    {
      label: 'Open…',
      help: 'Opens a project, a recipe, or a heightmap such as a GeoTIFF, PNG or .hgt, zipped or not. Pick its side files or adjacent tiles with it. You can also drop them on the page.',
      press: chooseFile,
    },
    {
      label: 'Reopen as…',
      help: 'Reads the map’s heightmap file again, with another height unit, scale, cell size or void value.',
      press: () => reopen(app).catch(report),
    },
    {
      label: 'Resample…',
      help: 'Gives the map more or fewer cells, and does its steps again on them.',
      press: () => import('../files/import-resample.ts').then(({ resampleMap }) => resampleMap(app)).catch(report),
    },
    {
      label: 'Export…',
      help: 'Writes heights, masks, a mesh, pictures and rivers, for an engine or a GIS.',
      press: () => import('../files/export-run.ts').then(({ exportMap }) => exportMap(app)).catch(report),
    },
  ]);
}
