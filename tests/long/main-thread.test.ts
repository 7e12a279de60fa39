/** The page's own script while it generates, brushes and runs. It is printed and not judged, since it follows the machine. */
import { expect, test } from 'vitest';
import { Person } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';

const open = useChrome();
const SIDE = Number(process.env.THALWEG_SIZE ?? 2048);

/** In the thread's own processor time, since a software driver takes the cores from it. */
async function traced(page, label, work) {
  await page.tracing.start({
    categories: ['devtools.timeline', 'disabled-by-default-devtools.timeline', '__metadata'],
  });
  await work();
  const { traceEvents } = JSON.parse(new TextDecoder().decode(await page.tracing.stop()));
  const threads = traceEvents
    .filter(({ args }) => args?.name === 'CrRendererMain')
    .map(({ pid, tid }) => `${pid} ${tid}`);
  const tasksMs = traceEvents
    .filter(({ name, pid, tid, tdur }) => name === 'RunTask' && tdur && threads.includes(`${pid} ${tid}`))
    .map(({ tdur }) => tdur / 1000)
    .sort((a, b) => b - a);
  const figures = {
    scriptMs: Math.round(tasksMs.reduce((sum, ms) => sum + ms, 0)),
    longestMs: tasksMs.slice(0, 5).map(Math.round),
    over16Ms: tasksMs.filter((ms) => ms > 16).length,
  };
  console.log(label, JSON.stringify(figures));
  expect(tasksMs.length).toBeGreaterThan(10);
}

test(`a continent of ${SIDE}²`, async () => {
  const person = await Person.visit(open, undefined, '#preset=continent&seed=2&width=32');
  const { page } = person;
  page.setDefaultTimeout(0);
  await person.press('Pause');
  await person.type('width', SIDE);
  await person.type('height', SIDE);
  await person.rest();
  await traced(page, 'Generating', async () => {
    await person.press('Generate');
    await person.until((app, SIDE) => app.map.terrain.grid.width === SIDE && !app.busy, SIDE);
  });
  await traced(page, 'The first rivers and the first save', () =>
    person.until((app) => app.idle && app.autosave.upToDate),
  );
  await person.ask((app) => {
    app.autosave.consider = () => {};
  });
  await person.press('Raise');
  await traced(page, 'Brushing, and the rivers after it', async () => {
    await person.drag([250, 300], [400, 360]);
    await person.rest();
  });
  await person.ask((app) => {
    app.map.terrain.undoBytes = 0;
  });
  for (const [model, steps] of [
    ['Storm', 8],
    ['Ages', 2],
  ]) {
    await traced(page, model, async () => {
      await person.press(model);
      await person.ask((app) => app.play());
      await person.until((app, clock, steps) => app.map.terrain[clock] >= steps, `${model.toLowerCase()}Steps`, steps);
      await person.ask((app) => app.runner.pause());
    });
    await person.rest();
  }
});
