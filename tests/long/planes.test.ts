import { expect, test } from 'vitest';
import { Person } from '../support/app.ts';
import { useChrome } from '../support/chrome.ts';
import { refuseWholeCells } from '../support/refusals.ts';

const open = useChrome();

test('a map whose cells lie in two textures looks the same', async () => {
  const person = await Person.visit((_, prepare) => open('#preset=island&width=96', prepare));
  await person.press('Pause');
  await person.tick('keepSteps', false);
  const picture = async (halve) => {
    if (halve) await person.ask(refuseWholeCells);
    await person.press('Generate');
    await person.rest();
    // Strokes of rivers blend in no fixed order.
    await person.tick('rivers', false);
    await person.ask((app) => app.map.terrain.runStorm(20));
    return person.look();
  };
  const [whole, halved] = [await picture(false), await picture(true)];
  expect(await person.ask((app) => app.map.terrain.fields.cells.planes.length)).toBe(2);
  const differs = (colour, pixel) => colour.some((value, channel) => value !== whole.at(pixel)[channel]);
  // The readout starts below this row.
  expect(halved.count((colour, pixel) => pixel[1] < 440 && differs(colour, pixel))).toBe(0);
});
