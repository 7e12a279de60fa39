import { brushPace, SHAPES, type ShapeName } from '../../api/editing.ts';
import type { Terrain } from '../../api/index.ts';
import { defaults, type ParameterTable } from '../../api/parameters.ts';
import { encodePicture, placeOf, STAMP_PARAMETERS } from '../../api/steps.ts';
import { InputError } from '../../core/errors.ts';
import { type CellPoint, meanCellSizeM } from '../../core/grid.ts';
import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import { askForFile, readPicture } from '../files/pictures.ts';
import { observable } from '../observable.ts';
import { tell } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import type { Tool } from './tool.ts';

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
  mode: STAMP_PARAMETERS.mode,
} as const satisfies ParameterTable;

export class StampTool implements Tool {
  readonly label = 'Stamp';
  readonly help = 'Click to press a shape or a heightmap into the ground.';
  readonly settings = observable(defaults(STAMP_SETTINGS));
  private own?: ReturnType<typeof encodePicture>;

  constructor(private readonly workspace: Workspace) {}

  /** A height that looks right at the brush's opening size. */
  setHeightFor({ grid, scale }: Terrain): void {
    const { brush } = this.workspace;
    const heightM = 0.6 * brush.radiusCells * meanCellSizeM(grid) * brushPace(grid, scale);
    this.settings.heightM = clamp(Number(heightM.toPrecision(2)), 0, 4000);
  }

  async chooseFile(): Promise<void> {
    const file = await askForFile();
    if (!file) return;
    await this.workspace.job(`Opening ${file.name}`, async ({ signal }) => {
      this.own = encodePicture(await readPicture(file, 'heights', signal));
      this.settings.shape = 'your file';
      tell(`Click on the map to stamp ${file.name}.`);
    });
  }

  hasRing(): boolean {
    return true;
  }

  async click(at: CellPoint, invert: boolean): Promise<void> {
    const { shape, heightM, turnDeg, mode } = this.settings;
    const { map, brush } = this.workspace;
    if (shape === 'your file' && !this.own)
      throw new InputError('There is no file to stamp yet. Choose one with “Stamp from a file…”.');
    if (!map) return;
    const { grid, evaluator } = map.terrain;
    const step = {
      type: 'stamp',
      at: placeOf(grid, at),
      radiusM: brush.radiusCells * meanCellSizeM(grid),
      heightM: invert ? -heightM : heightM,
      turnDeg,
      mode,
      ...(shape === 'your file' ? { picture: this.own } : { shape }),
    };
    await evaluator.edit((steps) => [...steps, step], { label: 'Stamp' });
  }
}
