import { writeFileSync } from 'node:fs';
import { afterEach, beforeAll } from 'vitest';
import { writeGeoTiff } from '../../src/io/formats/geotiff-write.ts';
import { Person } from './app.ts';
import { useChrome } from './chrome.ts';
import { mapOf, sameBits } from './maps.ts';

export const WIDTH = 81;
/** A valley that falls to the south along column 40. */
export const VALLEY = mapOf(WIDTH, 64, 30, (x, y) => 400 + 5 * Math.abs(x - 40) - 2 * y);
export const indexOf = (x, y) => y * WIDTH + x;

/** The app, paused on the map of the valley. */
export async function visitValley(open, path, prepare) {
  writeFileSync(path('valley.tif'), await writeGeoTiff(VALLEY.grid, VALLEY.heights));
  const person = await Person.visit(open, prepare);
  await person.press('Pause');
  await person.press('Map');
  await person.drop(path('valley.tif'));
  await person.until((app, WIDTH) => app.map.terrain.grid.width === WIDTH, WIDTH);
  await person.rest();
  return person;
}

/** One visit to the valley for all of a file's tests, which `arrive` is given first. */
export function useValley(path, arrive) {
  const open = useChrome();
  let person;
  beforeAll(async () => {
    person = await visitValley(open, path);
    await arrive(person);
  });
  // A run that a failed test left going would starve every other page.
  afterEach(() => person.ask((app) => app.runner.running && app.runner.pause()));
  /** The picture can lag behind; the ground must not. */
  const settled = () => person.until((app) => !app.busy);
  const heights = () => settled().then(() => person.layer('height'));
  return {
    at: (x, y) => person.pixelOf(x, y, 0),
    settled,
    gains: async () => (await heights()).map((z, i) => z - VALLEY.heights[i]),
    untouched: async () => sameBits(await heights(), VALLEY.heights),
  };
}
