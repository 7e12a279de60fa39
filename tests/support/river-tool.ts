/** Uses the river tool on copies of a world, with the settings that the app has for it. */

import { drain, mapRivers } from '../../src/api/index.ts';
import { Scheduler } from '../../src/compute/scheduler.ts';
import { randomStream } from '../../src/core/hash.ts';
import { defaults } from '../../src/domain/parameters.ts';
import { createEarthworks } from '../../src/engine/patching.ts';
import { addRiver } from '../../src/landforms/rivers/drawing.ts';
import { NO_SHAPING } from '../../src/landforms/rivers/parameters.ts';
import { SHAPE_PARAMETERS, shape } from '../../src/landforms/rivers/shape.ts';

/** Makes a change, and gives for each new river whether the map shows it. */
async function shownAfter(backend, { grid, heights, parameters, waterways }, change) {
  const map = { grid, heights: heights.slice() };
  const { works } = createEarthworks(new Scheduler(backend), map, parameters);
  const all = { ...defaults(SHAPE_PARAMETERS, works.land.scale), ...parameters };
  const { courses } = await change(works, { parameters: all, seed: 1, waterways });
  const drainage = await drain(backend, map, { parameters });
  const shown = [];
  for (const course of courses.slice(waterways.courses.length)) {
    const { rivers } = await mapRivers(drainage, {
      waterways: { ...waterways, courses: [course] },
      parameters: { sites: 0 },
    });
    shown.push(rivers.some(({ kind }) => kind === course.kind));
  }
  drainage.destroy();
  return shown;
}

function outcomeOf(backend, world, points) {
  return shownAfter(backend, world, (works, shapingSettings) => addRiver(works, shapingSettings, points)).then(
    ([shown]) => (shown ? 'drawn' : 'not drawn'),
    ({ message }) => message,
  );
}

/** Straight drags from seeded places on land, in seeded directions, as far as the sea. */
export async function dragOutcomes(backend, world, count) {
  const { width } = world.grid;
  const random = randomStream(5, 1);
  const heightAt = ([x, y]) => world.heights[Math.round(y) * width + Math.round(x)];
  const outcomes = [];
  while (outcomes.length < count) {
    const [from, angle] = [[random() * (width - 1), random() * (width - 1)], 2 * Math.PI * random()];
    const at = (cells) => [from[0] + cells * Math.cos(angle), from[1] + cells * Math.sin(angle)];
    let cells = 0;
    while (heightAt(at(cells)) > 0) cells++;
    if (cells > 0.08 * width && cells < 0.4 * width) outcomes.push(await outcomeOf(backend, world, [from, at(cells)]));
  }
  return outcomes;
}

export async function bayOutcomes(backend, world) {
  const drainage = await drain(backend, world, { parameters: world.parameters });
  const { riverBays } = await mapRivers(drainage, { bays: true }).finally(() => drainage.destroy());
  const outcomes = [];
  for (const { head } of riverBays) outcomes.push(await outcomeOf(backend, world, [head]));
  return outcomes;
}

export async function grownAndShown(backend, world, seed) {
  let grown;
  const shown = await shownAfter(backend, world, async (works, shapingSettings) => {
    const parameters = { ...shapingSettings.parameters, ...NO_SHAPING, bayRivers: 14 };
    const { built, waterways } = await shape(works, { ...shapingSettings, parameters, seed });
    grown = built.bayRivers;
    return waterways;
  });
  return { grown, shown: shown.filter(Boolean).length };
}
