import type GUI from 'lil-gui';
import { EXPERIMENTS, type Experiment, type ExperimentName, SIMPLE_RULES } from '../../api/worlds.ts';
import type { App } from '../app.ts';
import { button } from '../dialog.ts';
import { watch } from '../observable.ts';
import { startLesson } from '../opening.ts';
import { byId, make } from '../page.ts';
import { leaveLesson } from '../storage/saving.ts';
import { addButtons } from './controls.ts';

const WARNING = 'This is a teaching model with made-up units. It is no flood or erosion forecast.';

function list(items: readonly string[]): HTMLElement {
  return make('ol', {}, ...items.map((item) => make('li', {}, item)));
}

/** The card of the experiment that is open. */
export function addLessonCard(app: App, gui: GUI): void {
  const card = make('section', { id: 'lesson', ariaLabel: 'The experiment', hidden: true });
  gui.$children.append(card);
  let shown: ExperimentName | undefined;
  watch(() => {
    const lesson = app.map?.lesson;
    if (lesson === shown) return;
    shown = lesson;
    card.hidden = !lesson;
    if (!lesson) return;
    const { title, question, steps }: Experiment = EXPERIMENTS[lesson];
    card.replaceChildren(
      make('h2', {}, title),
      make('p', { className: 'question' }, question),
      list(steps),
      make('details', {}, make('summary', {}, 'The rules'), list(SIMPLE_RULES)),
      make('p', { className: 'warning' }, WARNING),
      Object.assign(
        button('Leave the lesson', () => void leaveLesson(app)),
        { id: 'leave' },
      ),
    );
    // On a phone the panel starts folded.
    gui.open();
    byId('panel').scrollTo(0, 0);
  });
}

export function addLessons(app: App, folder: GUI): void {
  const buttons = (Object.keys(EXPERIMENTS) as ExperimentName[]).map((name) => ({
    label: EXPERIMENTS[name].title,
    help: `${EXPERIMENTS[name].question} Your own map is kept meanwhile.`,
    press: () => startLesson(app, name),
    pressed: () => app.map?.lesson === name,
  }));
  addButtons(folder, buttons).classList.add('list');
}
