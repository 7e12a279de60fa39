/** Fills the mask, the rainfall, the hardness or the uplift from a range of height or slope, or from a picture. */

import { PAINT_RANGES, PAINT_TOOLS, type PaintTool, stretched, withinRange } from '../../api/editing.ts';
import { defaults, type NumberParameter, type ParameterTable } from '../../api/parameters.ts';
import { encodePicture } from '../../api/steps.ts';
import { InputError, messageOf } from '../../core/errors.ts';
import { mix } from '../../core/math.ts';
import type { App } from '../app.ts';
import { askForFile, readPicture } from '../files/pictures.ts';
import { observable, watch } from '../observable.ts';
import { make } from '../page.ts';
import { addButtons, addParameter, bindTo } from './controls.ts';
import { type Change, openPreviewDialog, type PreviewDialog } from './preview-dialog.ts';

/** What each field holds where nothing has been painted. */
const UNPAINTED: Readonly<Record<PaintTool, number>> = { mask: 0, uplift: 0, hardness: 0, rainfall: 1 };
const SOURCES = ['height', 'slope', 'picture', 'nowhere'] as const;

function amount(tool: PaintTool, unit: string, value: number, help: string): NumberParameter {
  return { label: 'Value', unit, min: PAINT_RANGES[tool][0], max: PAINT_RANGES[tool][1], default: value, help };
}

function tableOf({ heights }: PreviewDialog) {
  const height = {
    unit: 'm',
    min: Math.floor(heights.min || 0),
    max: Math.floor(heights.max || 0) + 1,
    help: 'The range of heights to fill.',
  };
  const slope = { unit: '°', min: 0, max: 90, wide: true, help: 'The range of slopes to fill.' };
  return {
    field: {
      label: 'Field',
      choices: PAINT_TOOLS,
      default: 'mask',
      help: 'What to fill. All that was painted in it is replaced.',
    },
    source: { label: 'From', choices: SOURCES, default: 'height', help: 'Where to fill it. Nowhere clears it.' },
    lowM: { ...height, label: 'Above', default: Math.round(mix(height.min, height.max, 0.6)) },
    highM: { ...height, label: 'Below', default: height.max },
    lowDeg: { ...slope, label: 'Steeper than', default: 15 },
    highDeg: { ...slope, label: 'Gentler than', default: 90 },
    fadePercent: {
      label: 'Soft edge',
      unit: '%',
      min: 0,
      max: 50,
      integer: true,
      default: 5,
      help: 'How far beyond the range it fades out.',
    },
    outside: { label: 'The other way round', default: false, help: 'Fills everywhere else.' },
    mask: amount('mask', '', 1, '1 protects the ground fully.'),
    uplift: amount('uplift', '× more', 1, 'Added to the uplift there, as a share of its rate.'),
    hardness: amount('hardness', 'doublings', 2, '1 is twice as hard, and -1 half.'),
    rainfall: amount('rainfall', '×', 2, 'Times the rain elsewhere.'),
  } as const satisfies ParameterTable;
}

function filling(app: App, dialog: PreviewDialog): Change {
  const { relief, gui, closed } = dialog;
  const table = tableOf(dialog);
  const values = observable(defaults(table));
  const chosen = observable<{ picture?: Float32Array }>({});
  const ranged = (): boolean => values.source === 'height' || values.source === 'slope';
  const shown: Partial<Record<keyof typeof table, () => boolean>> = {
    lowM: () => values.source === 'height',
    highM: () => values.source === 'height',
    lowDeg: () => values.source === 'slope',
    highDeg: () => values.source === 'slope',
    fadePercent: ranged,
    ...Object.fromEntries(PAINT_TOOLS.map((tool) => [tool, () => values.field === tool])),
  };
  for (const name of Object.keys(table) as (keyof typeof table)[]) {
    const controller = addParameter(gui, `fill ${name}`, table[name], bindTo(values, name));
    watch(() => controller.show(shown[name]?.() ?? true));
  }
  const outcome = make(
    'p',
    { className: 'remark', role: 'status' },
    'It is stretched over the map, and white is filled.',
  );
  const choose = async (): Promise<void> => {
    const file = await askForFile();
    if (!file) return;
    try {
      chosen.picture = stretched(await readPicture(file, 'brightness', closed), relief);
      outcome.textContent = `${file.name} is stretched over the map.`;
    } catch (error) {
      outcome.textContent = messageOf(error);
    }
  };
  const row = addButtons(gui, [{ label: 'Choose a picture…', help: 'Any picture, or a heightmap.', press: choose }]);
  gui.$children.append(outcome);
  watch(() => {
    for (const element of [row, outcome]) element.hidden = values.source !== 'picture';
  });

  const shares = (): Float32Array => {
    const { source, lowM, highM, lowDeg, highDeg, fadePercent, outside } = values;
    const fade = fadePercent / 100;
    const none = new Float32Array(relief.heightM.length);
    const inside = {
      height: () => withinRange(relief.heightM, lowM, highM, fade * (table.highM.max - table.highM.min)),
      slope: () => withinRange(relief.slopeDeg, lowDeg, highDeg, fade * 45),
      picture: () => chosen.picture ?? none,
      nowhere: () => none,
    }[source]();
    return outside ? inside.map((share) => 1 - share) : inside;
  };
  return {
    preview: () => ({ heightM: relief.heightM, tint: shares() }),
    step() {
      const { field, source } = values;
      if (source === 'picture' && !chosen.picture)
        throw new InputError(`No picture was chosen, so the ${field} is as it was.`);
      const filled = shares().map((share) => mix(UNPAINTED[field], values[field], share));
      return {
        type: 'paint',
        field,
        picture: encodePicture({ width: relief.width, height: relief.height, values: filled }),
      };
    },
    // Its brush shows it.
    done: () => app.chooseTool(app.tools[values.field]),
  };
}

export function fillField(app: App): Promise<void> {
  return openPreviewDialog(app, 'Fill a field', 'Pink is where it will be filled.', (dialog) => filling(app, dialog));
}
