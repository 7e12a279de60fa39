import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { Person, useFolder } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { mapOf } from '../support/maps.ts';

const open = useChrome();
const path = useFolder();
const SIDE = 4096;
let person: Person;

test('on a large map, the camera and a brush respond in the middle of a step', async () => {
  const { grid, heights } = mapOf(SIDE, SIDE, 10, (x, y) => 500 + 150 * Math.sin(x / 40) * Math.cos(y / 55));
  writeFileSync(path('large.tif'), await writeGeoTiff(grid, heights));
  person = await Person.visit(open);
  const { page } = person;
  page.setDefaultTimeout(0);
  await person.press('Pause');
  await person.press('Map');
  await person.drop(path('large.tif'));
  await person.until((app, SIDE) => app.map.terrain.grid.width === SIDE, SIDE);
  await person.press('Raise');
  await person.rest();
  await person.press('Run');
  // Counted in steps and not in time: a step has just begun, and all this must be over before it is.
  await person.until((app) => app.map.terrain.stormSteps === 1);
  const frames = await person.ask((app) => app.display.frames);
  await person.keys('m', 'd', 'Enter');
  await person.until((app, value) => app.undo.next('undo') === 'Raise' && app.display.frames > value, frames + 1);
  expect(await person.ask((app) => app.map.terrain.stormSteps)).toBe(1);
  await person.press('Pause');
  const { ground, drift } = await person.ask((app) => app.map.terrain.ledger());
  expect([ground.raised > 0, drift]).toEqual([true, { water: 0, ground: 0 }]);
});

test('close up it shows single cells', async () => {
  await person.tick('contours', false);
  await person.select('overlay', 'change');
  // One cell, which the overview's texels pass over.
  await person.ask(async (app) => {
    await app.map.terrain.brush({ tool: 'raise', radiusCells: 1, strength: 100, from: [3000, 1000], seconds: 10 });
    app.camera.centreOn([3000, 1000], 0);
    app.camera.distance = 40;
  });
  const picture = await person.look();
  const gained = async (x) => {
    const [red, , blue] = picture.at(await person.pixelOf(x, 1000, 0));
    return blue > red + 40;
  };
  expect([await gained(2999), await gained(3000), await gained(3001)]).toEqual([false, true, false]);
});
