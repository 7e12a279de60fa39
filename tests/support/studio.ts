import { writeFileSync } from 'node:fs';
import { writeGeoTiff } from '../../src/formats/geotiff-write.ts';
import { Person } from './app.ts';
import { mapOf } from './maps.ts';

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
  await person.until(`thalweg.map.terrain.grid.width === ${WIDTH}`);
  await person.rest();
  return person;
}
