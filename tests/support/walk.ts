import type { App } from '../../src/app/app.ts';
/** What a person may do to the app, in any order and without waiting, and what must hold whenever they stop. */

/** A small linear congruential generator, so that a seed gives the same actions. */
export function randomFrom(seed) {
  let state = Math.imul(seed, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  return { next, among: (choices) => choices[Math.floor(next() * choices.length)] };
}

const TOOLS =
  'Look,Raise,Lower,Smooth,Flatten,Roughen,Erode here,Rain,Spring,Mask,Stamp,Uplift,Hardness,Rainfall,River,Inspect,Catchment,Section line,Storm window,All of the map';
const BUTTONS = [
  [5, 'Run,Run,Pause,Step'],
  [2, 'Storm,Ages'],
  [4, 'Undo,Undo,Redo'],
  [4, TOOLS],
  [2, 'Reset terrain,Fill rivers'],
  [2, 'Generate'],
  [2, 'Bay rivers,Meanders,Deltas,Shores,Remove river'],
  [1, '3D,Map,Globe,Fit'],
  [1, 'A dam silts up'],
  [1, 'Save project,Save recipe'],
];
const DIALOGS = 'Resample…,Export…,Terrace…,Height curve…,Fill a field…,Kept maps…,Browse seeds…,Sketch…'.split(',');
const SWITCHES = ['raining', 'sea', 'natural', 'rivers', 'wipe', 'section', 'totals', 'relativeDepth', 'show sites'];
const NUMBERS = {
  rainMmPerHour: [0, 50, 400],
  talusAngleDeg: [20, 45],
  soilDepthM: [0, 3],
  seaLevelM: [0, 330],
  windowCells: [16, 24],
  radiusCells: [2, 12],
  undoMegabytes: [0, 1, 1024, 1024],
  width: [16, 32, 40],
};

/** Runs in the page. A control that is hidden, or behind a dialog, is out of a person's reach. */
function operate(selector, value) {
  const control = document.querySelector(selector);
  const dialog = document.querySelector('dialog');
  if (!control || (dialog && !dialog.contains(control))) return;
  for (let own = control; own; own = own.parentElement) if (own.hidden || own.style.display === 'none') return;
  if (value === undefined) return control.click();
  if (control.options) control.selectedIndex = Math.floor(value * control.options.length);
  else control.value = value;
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Gives a function that does one thing, and says what. */
export function walker(person, { next, among }, files, more = []) {
  const { page } = person;
  const use = async (selector, value) => {
    await page.evaluate(operate, selector, value);
    return `${selector} ${value ?? ''}`;
  };
  const wait = (mostMs) => new Promise((resolve) => setTimeout(resolve, mostMs * next() ** 2));
  const place = () => [170 + 280 * next(), 230 + 220 * next()];
  const stroke = async () => {
    const [from, to, held] = [place(), place(), next() < 0.3];
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 3 });
    const meanwhile = held ? await press() : '';
    await page.mouse.up();
    return `drag ${meanwhile}`;
  };
  const press = (labels = among(BUTTONS)[1]) => use(`[data-name="${among(labels.split(','))}"] button`);
  const dialog = async () => {
    const [label, apply] = [among(DIALOGS), next() < 0.6];
    await use(`[data-name="${label}"] button`);
    await page.waitForSelector('dialog', { timeout: 1500 }).catch(() => undefined);
    await wait(400);
    // The map must stay small.
    if (label === 'Resample…') await use('dialog [name=width]', among([24, 48, 70]));
    const button = { 'Kept maps…': '.kept button', 'Browse seeds…': '.seeds button' }[label] ?? '.row.end button';
    if (apply) await use(`dialog ${button}`);
    await use('dialog .row.end button:last-child');
    return `${label} ${apply}`;
  };
  const type = (name) => use(`[data-name="${name}"] input`, among(NUMBERS[name]));
  const key = async (name) => {
    await person.keys('m', name);
    return `key ${name}`;
  };
  const drop = async (file) => {
    await person.drop(file);
    return `drop ${file}`;
  };
  const actions = [
    ...BUTTONS.map(([weight, labels]) => [weight, () => press(labels)]),
    [6, stroke],
    [3, dialog],
    [3, () => use('#job-cancel')],
    [2, () => use('#leave')],
    [2, () => use(`[data-name="${among(SWITCHES)}"] input`)],
    [2, () => type(among(Object.keys(NUMBERS)))],
    [1, () => use('[data-name="overlay"] select', next())],
    [1, () => use('[data-name="preset"] select', next())],
    [2, () => key(among(['Enter', 'Enter', ' ', '.', 'v', 'Escape', 'Shift+ArrowLeft']))],
    [2, () => drop(among(files))],
    ...more,
  ].flatMap(([weight, act]) => Array(weight).fill(act));
  return async () => {
    const done = await among(actions)();
    await wait(300);
    return next() < 0.25 ? `${done}, then ${await use('#job-cancel')}` : done;
  };
}

/** Runs in the page, once it is at rest, and gives all that is wrong. */
export async function audit(app: App) {
  const { map, suspended, preview, runner, settings, camera, undo, backend } = app;
  const model = app.process.name;
  const { terrain } = map;
  const wrong = [];
  const same = (what, found, expected) => {
    if (`${found}` !== `${expected}`) wrong.push(`${what} is ${found}, not ${expected}`);
  };
  const control = (name, part) => document.querySelector(`[data-name="${name}"] ${part}`);

  const { drift } = await terrain.ledger();
  same('The drift', [drift.water, drift.ground], [0, 0]);
  const layers = await terrain.read('height', 'water', 'sediment', 'soil');
  for (const [name, values] of Object.entries(layers)) {
    const sound = (value, cell) =>
      Number.isNaN(map.source.heights[cell]) || (Number.isFinite(value) && (name === 'height' || value >= 0));
    same(`Every cell of ${name} being sound`, values.every(sound), true);
  }
  same('The camera being finite', [...camera.eye, camera.distance].every(Number.isFinite), true);
  same('The preview', preview?.name, undefined);
  same('The progress bar being hidden', document.getElementById('job').hidden, true);
  same('Holds on the run', runner.holds, 0);
  same('The model being Simple', model === 'simple', map.lesson !== undefined);
  same('A map being parked', suspended !== undefined, map.lesson !== undefined);
  same('The card being hidden', document.getElementById('lesson').hidden, !map.lesson);
  same('The address', new URLSearchParams(location.hash.slice(1)).get('lesson') ?? undefined, map.lesson);
  const { width, height } = terrain.grid;
  same(
    'The title',
    document.getElementById('subject').textContent.split(' cells')[0],
    `${map.name} · ${width} × ${height}`,
  );
  same('The history’s budget', terrain.undoHistory.budgetBytes, settings.undoMegabytes * 2 ** 20);
  same('The history being within it', terrain.undoHistory.bytes <= terrain.undoHistory.budgetBytes, true);

  const pressed = { Run: runner.running, Pause: !runner.running, Storm: model === 'storm', Ages: model === 'ages' };
  Object.assign(pressed, { '3D': camera.projection === '3D', Look: app.tool === app.tools.look });
  for (const [name, on] of Object.entries(pressed)) same(name, control(name, 'button').ariaPressed, on);
  same('A globe being of a planet', camera.projection !== 'globe' || width === 2 * height, true);
  same('Undo', control('Undo', 'button').ariaDisabled, !undo.next('undo'));
  same('Redo', control('Redo', 'button').ariaDisabled, !undo.next('redo'));
  // The control called "sites" is a recipe's count of them.
  const { sites, ...others } = settings;
  for (const [name, value] of Object.entries({ ...terrain.parameters, ...others, 'show sites': sites })) {
    const input = control(name, typeof value === 'string' ? 'select' : 'input');
    if (input)
      same(
        name,
        typeof value === 'boolean' ? input.checked : typeof value === 'number' ? +input.value : input.value,
        value,
      );
  }
  if (backend.kind === 'gpu') same('The device’s objects being few', faults.objects < 100, true);
  return wrong;
}
