import type GUI from 'lil-gui';
import { MAX_CELL_SIZE_M, MIN_CELL_SIZE_M, meanCellSizeM } from '../core/grid.ts';
import type { NumberParameter } from '../core/parameters.ts';
import type { App } from './app.ts';
import { bindTo, type Controls } from './controls.ts';
import { chooseFile } from './files.ts';
import { openFile } from './opening.ts';
import { report } from './page.ts';

/** For a file that does not give its own scale. */
function addFileScale(app: App, controls: Controls, folder: GUI): void {
  const scale = { cellSizeM: 30, lowM: 0, highM: 1000 };
  const height = { unit: 'm', min: -100_000, max: 100_000, wide: true, default: 0 };
  const rows: Record<keyof typeof scale, NumberParameter> = {
    cellSizeM: {
      ...height,
      label: 'Cell size',
      min: MIN_CELL_SIZE_M,
      max: MAX_CELL_SIZE_M,
      help: 'The side of a pixel on the ground.',
    },
    lowM: { ...height, label: 'Black', help: 'The height of the lowest code that the file could hold.' },
    highM: { ...height, label: 'White', help: 'The height of the highest code that the file could hold.' },
  };
  const [, ...range] = (['cellSizeM', 'lowM', 'highM'] as const).map((name) =>
    controls.parameter(
      folder,
      name,
      rows[name],
      bindTo(scale, name, () => app.changed()),
    ),
  );
  const apply = (): unknown => {
    const unscaled = app.map?.unscaled;
    const rangeM = unscaled?.rangeM && ([scale.lowM, scale.highM] as const);
    return unscaled && openFile(app, unscaled.file, { cellSizeM: scale.cellSizeM, rangeM });
  };
  controls.buttons(folder, [
    { label: 'Open again at this scale', help: 'Reads the file again, and starts over.', press: apply },
  ]);
  let shown = app.map;
  app.listeners.add(() => {
    const { map } = app;
    folder.show(map?.unscaled !== undefined);
    if (!map || map === shown) return;
    shown = map;
    if (map.unscaled) folder.parent.open();
    const rangeM = map.unscaled?.rangeM;
    Object.assign(
      scale,
      { cellSizeM: meanCellSizeM(map.terrain.grid) },
      rangeM && { lowM: rangeM[0], highM: rangeM[1] },
    );
    for (const controller of range) controller.show(rangeM !== undefined);
  });
}

export function addFile(app: App, controls: Controls, folder: GUI): void {
  controls.buttons(folder, [
    {
      label: 'Open…',
      help: 'Opens a GeoTIFF, grey PNG, ESRI ASCII or .hgt heightmap. You can also drop one on the page.',
      press: chooseFile,
    },
    {
      label: 'Export…',
      help: 'Writes heights, masks, a mesh, pictures and rivers, for an engine or a GIS.',
      press: () => import('./export-run.ts').then(({ exportMap }) => exportMap(app)).catch(report),
    },
  ]);
  addFileScale(app, controls, folder.addFolder('File scale').open().hide());
}
