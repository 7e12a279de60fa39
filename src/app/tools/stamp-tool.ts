import { InputError } from '../../core/errors.ts';
import { meanCellSizeM, type Point } from '../../core/grid.ts';
import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import { defaults, type ParameterTable } from '../../domain/parameters.ts';
import type { Terrain } from '../../engine/terrain.ts';
import { drawShape, SHAPES, type ShapeName } from '../../landforms/brushes/shapes.ts';
import type { Picture } from '../../landforms/brushes/stamp.ts';
import { brushPace } from '../../landforms/brushes/stroke.ts';
import type { App } from '../app.ts';
import { askForFile, readPicture } from '../files/pictures.ts';
import { tell } from '../page.ts';

export const STAMP_SETTINGS = {
  shape: {
    label: 'Shape',
    choices: [...(Object.keys(SHAPES) as ShapeName[]), 'your file'],
    default: 'mountain',
    help: 'What a click presses into the ground. Its size is the brush’s.',
  },
  heightM: {
    label: 'Height',
    unit: 'm',
    min: -MAX_HEIGHT_M,
    max: MAX_HEIGHT_M,
    wide: true,
    default: 300,
    help: 'What the highest part adds. Less than 0 digs.',
  },
  turnDeg: { label: 'Turn', unit: '°', min: 0, max: 360, integer: true, default: 0, help: 'Clockwise.' },
} as const satisfies ParameterTable;

export class StampTool {
  readonly settings = defaults(STAMP_SETTINGS);
  private own?: Picture;

  constructor(private readonly app: App) {}

  /** A height that looks right at the brush's opening size. */
  suit({ grid, scale }: Terrain): void {
    const { brush } = this.app;
    const heightM = 0.6 * brush.radiusCells * meanCellSizeM(grid) * brushPace(grid, scale);
    this.settings.heightM = clamp(Number(heightM.toPrecision(2)), 0, 4000);
  }

  async chooseFile(): Promise<void> {
    const file = await askForFile();
    if (!file) return;
    await this.app.job(`Opening ${file.name}`, async ({ signal }) => {
      this.own = await readPicture(file, 'heights', signal);
      this.settings.shape = 'your file';
      tell(`Click on the map to stamp ${file.name}.`);
    });
  }

  async press(at: Point, invert: boolean): Promise<void> {
    const { shape, heightM, turnDeg } = this.settings;
    const { map, brush } = this.app;
    const picture = shape === 'your file' ? this.own : drawShape(shape);
    if (!picture) throw new InputError('There is no file to stamp yet. Choose one with “Stamp from a file…”.');
    await map?.terrain.editor.stamp({
      picture,
      at,
      radiusCells: brush.radiusCells,
      heightM: invert ? -heightM : heightM,
      turnDeg,
    });
  }
}
