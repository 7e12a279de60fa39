/** The Steps folder: the shape tools, the list, and what can be done to the chosen step. */
import type GUI from 'lil-gui';
import type { Step } from '../../api/index.ts';
import { pointsOf, unitOf } from '../../api/steps.ts';
import type { App } from '../app.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import { stoppable, watch, whenChanged } from '../observable.ts';
import { make, sleep } from '../page.ts';
import { addButtons } from './controls.ts';
import { toolButton } from './sculpt.ts';
import { addStepControls } from './step-controls.ts';

const ROWS = 7;
/** A run's time in the list is brought up to date this often. */
const REFRESH_MS = 250;

function rounded(amount: number): string {
  return Number(amount.toPrecision(3)).toLocaleString('en');
}

function detailOf(step: Step): string | undefined {
  if (step.type === 'strokes') return step.strokes.length > 1 ? `${step.strokes.length} strokes` : undefined;
  if ('outline' in step)
    return step.levelM === undefined ? undefined : `at ${Math.round(step.levelM).toLocaleString('en')} m`;
  if (step.type !== 'erode') return undefined;
  const unit = unitOf(step) ?? 'steps';
  const amount = step[unit] ?? 0;
  if (unit !== 'seconds') return `${rounded(amount)} ${unit}`;
  return amount < 120
    ? `${rounded(amount)} s`
    : amount < 7200
      ? `${rounded(amount / 60)} min`
      : `${rounded(amount / 3600)} h`;
}

function addList(app: App, folder: GUI): void {
  const { steps: editor } = app;
  const list = make('select', { id: 'steps', size: ROWS, ariaLabel: 'Steps, in order' });
  const remark = make('p', { className: 'remark', role: 'status' });
  folder.$children.append(list, remark);
  list.onchange = () => {
    editor.select(list.selectedIndex);
    const step = editor.selected;
    if (!app.tool.marksSteps && step && (pointsOf(step).length > 0 || step.type === 'strokes'))
      app.chooseTool(app.tools.edit);
  };
  list.onkeydown = ({ key }) => void (key === 'Delete' && editor.remove());
  const show = (): void => {
    const { steps, index, selected } = editor;
    list.length = steps.length;
    for (const [place, step] of steps.entries()) {
      const state = step.hidden ? 'hidden' : editor.problemOf(step) && 'passed over';
      const text = [`${place + 1}. ${editor.titleOf(step)}`, detailOf(step), state].filter(Boolean).join(' · ');
      if (list.options[place].text !== text)
        Object.assign(list.options[place], { text, className: state ? 'off' : '' });
    }
    list.selectedIndex = selected ? (index as number) : -1;
    list.hidden = steps.length === 0;
    remark.textContent = list.hidden
      ? 'All that you do to the map is listed here, and can be changed later.'
      : ((selected && editor.problemOf(selected)) ?? '');
    remark.hidden = remark.textContent === '';
  };
  const running = new CoalescedTask(() => sleep(REFRESH_MS).then(show));
  watch(show);
  whenChanged(
    () => [app.revision],
    () => running.request(),
  );
}

export function addSteps(app: App, folder: GUI): void {
  const { steps: editor, tools } = app;
  addButtons(
    folder,
    [tools.ridge, tools.valley, tools.lake, tools.plateau, tools.road, tools.edit].map((tool) => toolButton(app, tool)),
  );
  addList(app, folder);
  const row = addButtons(folder, [
    {
      label: 'Hide',
      help: 'Leaves the chosen step out, or brings it back.',
      press: () => editor.toggle(),
      pressed: () => editor.selected?.hidden === true,
    },
    { label: 'Earlier', help: 'Does the chosen step before the one above it.', press: () => editor.move(-1) },
    { label: 'Later', help: 'Does the chosen step after the one below it.', press: () => editor.move(1) },
    { label: 'Delete', help: 'Takes the chosen step away.', press: () => editor.remove() },
  ]);
  watch(() => {
    row.hidden = !editor.selected;
  });
  let remove = (): void => {};
  const layoutOf = (step?: Step): unknown[] => [
    editor.index,
    step?.type,
    step && 'model' in step && step.model,
    step && pointsOf(step).length,
    step?.type === 'stamp' && step.mode,
  ];
  whenChanged(
    () => [app.map, ...layoutOf(editor.selected)],
    () => {
      remove();
      const { selected } = editor;
      remove = () => {};
      if (!selected) return;
      const own = folder.addFolder('The chosen step').open();
      const stop = stoppable(() => addStepControls(app, own, selected));
      remove = () => {
        stop();
        // lil-gui looks for each controller where it put it, and buttons have been moved into rows.
        own.$children.append(...own.controllers.map(({ domElement }) => domElement));
        own.destroy();
      };
    },
  );
}
