import type GUI from 'lil-gui';
import { BRUSH_PARAMETERS } from '../../api/editing.ts';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { make } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import { STAMP_SETTINGS } from '../tools/stamp-tool.ts';
import type { Tool } from '../tools/tool.ts';
import { NUMBERED_TOOLS } from '../tools/tools.ts';
import { addButtons, addParameter, type Button, bindTo } from './controls.ts';
import { fillField } from './fill-field.ts';
import { chooseCurve, chooseTerraces } from './remap-dialog.ts';

const STRENGTHS = { Gentle: 12, Medium: BRUSH_PARAMETERS.strength.default, Strong: 90 };

export function toolButton(app: App, tool: Tool): Button {
  return { label: tool.label, help: tool.help, press: () => app.chooseTool(tool), pressed: () => app.tool === tool };
}

function addStamp(app: App, folder: GUI): void {
  const { stamp } = app.tools;
  const own = (['shape', 'heightM', 'turnDeg', 'mode'] as const).map(
    (name) => addParameter(folder, `stamp ${name}`, STAMP_SETTINGS[name], bindTo(stamp.settings, name)).domElement,
  );
  const help = 'Stamps a heightmap or a picture of your own. White adds the most.';
  own.push(addButtons(folder, [{ label: 'Stamp from a file…', help, press: () => stamp.chooseFile() }]));
  watch(() => {
    for (const element of own) element.hidden = app.tool !== stamp;
  });
}

function addUndo(app: App, folder: GUI): void {
  const { undo, settings } = app;
  addParameter(folder, 'undoMegabytes', SETTINGS.undoMegabytes, bindTo(settings, 'undoMegabytes'));
  const used = make('p', { id: 'undo-memory', className: 'remark' });
  folder.$children.append(used);
  watch(() => {
    const count = app.map?.terrain.undoHistory.actions.undo.length ?? 0;
    used.textContent = `${count} ${count === 1 ? 'action' : 'actions'} to undo, in ${undo.usedMegabytes.toFixed(1)} MB.`;
  });
}

export function addSculpt(app: App, folder: GUI): void {
  const { brush } = app;
  const tools = ([...NUMBERED_TOOLS, 'stamp'] as const).map((name) => toolButton(app, app.tools[name]));
  addButtons(folder, tools).classList.add('tools');
  const [, strength] = (['radiusCells', 'strength'] as const).map((name) =>
    addParameter(folder, name, BRUSH_PARAMETERS[name], bindTo(brush, name)),
  );
  const presets = Object.entries(STRENGTHS).map(([label, percent]) => ({
    label,
    help: `Sets the strength to ${percent}%.`,
    press: () => Object.assign(brush, { strength: percent }),
    pressed: () => brush.strength === percent,
  }));
  const row = addButtons(folder, presets);
  watch(() => {
    for (const element of [strength.domElement, row]) element.hidden = app.tool === app.tools.stamp;
  });
  addStamp(app, folder);
  addParameter(folder, 'invert', SETTINGS.invert, bindTo(app.settings, 'invert'));

  const more = folder.addFolder('Fields, whole map and undo');
  addButtons(
    more,
    [app.tools.uplift, app.tools.hardness, app.tools.rainfall].map((tool) => toolButton(app, tool)),
  );
  addButtons(more, [
    {
      label: 'Fill a field…',
      help: 'Sets the mask, rainfall, hardness or uplift from a picture, or from a range of height or slope.',
      press: () => app.track(fillField(app)),
    },
    { label: 'Terrace…', help: 'Cuts the whole map into steps.', press: () => app.track(chooseTerraces(app)) },
    {
      label: 'Height curve…',
      help: 'Stretches some heights and squeezes others, over the whole map.',
      press: () => app.track(chooseCurve(app)),
    },
  ]);
  addUndo(app, more);
}
