/** Terraces and the height curve: a new height for each old one, over the land of the whole map. */

import { curveThrough, type Remapping, riseM, terraces } from '../../api/editing.ts';
import type { Step } from '../../api/index.ts';
import { defaults, type NumberParameter } from '../../api/parameters.ts';
import { TERRACE_PARAMETERS } from '../../api/steps.ts';
import type { App } from '../app.ts';
import { observable, watch } from '../observable.ts';
import { shape } from '../page.ts';
import { addButtons, addParameter, bindTo } from './controls.ts';
import { type Change, openPreviewDialog, type PreviewDialog } from './preview-dialog.ts';

const LEVELS = ['Lowest', 'Low', 'Middle', 'High', 'Highest'];
const CURVES = {
  Straight: [0, 25, 50, 75, 100],
  Peaks: [0, 11, 32, 66, 115],
  Plateau: [0, 45, 72, 82, 86],
};
const CURVE_POINTS = 256;

function remapping(
  { terrain, relief, heights, gui }: PreviewDialog,
  stepOf: () => Step,
  curve: () => Remapping['curve'],
): Change {
  const { sea, seaLevelM } = terrain.parameters;
  const lowM = sea && seaLevelM < heights.max ? Math.max(heights.min, seaLevelM) : heights.min || 0;
  const now = (): Remapping => ({
    lowM,
    highM: Math.max(heights.max || 0, lowM + 1e-3),
    seaLevelM: sea ? seaLevelM : undefined,
    curve: curve(),
  });
  const line = shape('polyline', {});
  gui.$children.append(
    shape(
      'svg',
      {
        class: 'curve',
        viewBox: '0 -150 100 150',
        preserveAspectRatio: 'none',
        role: 'img',
        'aria-label': 'New height against old',
      },
      shape('path', { d: 'M0 0L100 -100' }),
      line,
    ),
  );
  watch(() => {
    const own = curve();
    line.setAttribute(
      'points',
      `${Array.from({ length: CURVE_POINTS + 1 }, (_, i) => [(100 * i) / CURVE_POINTS, -100 * own(i / CURVE_POINTS)])}`,
    );
  });
  const mask = terrain.painting.paintLayer('mask');
  return {
    preview() {
      const own = now();
      return { heightM: relief.heightM.map((heightM, texel) => heightM + (1 - mask[texel]) * riseM(own, heightM)) };
    },
    step() {
      const { lowM, highM, seaLevelM } = now();
      return { ...stepOf(), lowM, highM, seaLevelM } as Step;
    },
  };
}

export function chooseTerraces(app: App): Promise<void> {
  return openPreviewDialog(app, 'Terrace', 'Masked ground and the sea stay as they are.', (dialog) => {
    const values = observable(defaults(TERRACE_PARAMETERS));
    for (const name of ['count', 'sharpnessPercent'] as const)
      addParameter(dialog.gui, name, TERRACE_PARAMETERS[name], bindTo(values, name));
    return remapping(
      dialog,
      () => ({ type: 'terrace', ...values }),
      () => terraces(values.count, values.sharpnessPercent / 100),
    );
  });
}

export function chooseCurve(app: App): Promise<void> {
  return openPreviewDialog(
    app,
    'Height curve',
    'Each slider moves the land that lies at one height, given as a share of the way from its lowest to its highest. Masked ground and the sea stay as they are.',
    (dialog) => {
      const { gui } = dialog;
      const percents = observable([...CURVES.Peaks]);
      const presets = Object.entries(CURVES).map(([label, own]) => ({
        label,
        help: 'Sets the sliders.',
        press: () => Object.assign(percents, own),
        pressed: () => `${own}` === `${percents}`,
      }));
      addButtons(gui, presets);
      for (const [index, label] of [...LEVELS.entries()].reverse()) {
        const parameter: NumberParameter = {
          label,
          unit: '%',
          min: 0,
          max: 150,
          integer: true,
          default: 0,
          help: `It is at ${25 * index}% now.`,
        };
        addParameter(gui, label, parameter, bindTo(percents, index));
      }
      return remapping(
        dialog,
        () => ({ type: 'curve', percents: [...percents] }),
        () => curveThrough(percents.map((percent) => percent / 100)),
      );
    },
  );
}
