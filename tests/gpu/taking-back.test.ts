/** Taking something back never makes ground, water or totals that did not exist. */
import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each(['storm', 'simple', 'ages'])(
    'Undo of a ridge that was raised during %s gives the map and the ledger of the moment before it',
    async (method) => {
      const outcome = await run(
        kind,
        async (lab, backend, method) => {
          const terrain = await lab.editable(backend);
          const look = async () => [await lab.wordsOf(terrain), JSON.stringify(await terrain.ledger())];
          const isAt = async ([words, ledger]) => (await lab.hasWords(terrain, words)) && (await look())[1] === ledger;
          await terrain.run(method, 2);
          const before = await look();
          await terrain.brush(lab.strokeOf('raise', { seconds: 20 }));
          await lab.keepRunning(terrain, method, method === 'ages' ? 2 : 24);
          const after = await look();
          await terrain.undo();
          const undone = await isAt(before);
          await terrain.redo();
          return { undone, redone: await isAt(after) };
        },
        method,
      );
      expect(outcome).toEqual({ undone: true, redone: true });
    },
  );

  test.each([-30, 0, 40])(
    'a river that was flattened over, %d m above its banks, leaves no hill when removed',
    async (aboveM) => {
      const riseM = await run(
        kind,
        async (lab, backend, aboveM) => {
          const map = lab.mapOf(64, 48, 30, (x, y) => 300 - 5 * x + 150 * Math.exp(-(((x - 30) / 5) ** 2)) + 0.1 * y);
          const terrain = await lab.editable(backend, map);
          await terrain.rivers.add(
            [
              [4, 24],
              [62, 24],
            ],
            { seed: 1 },
          );
          const levelM = 150 + aboveM;
          for (let pass = 0; pass < 4; pass++)
            await terrain.brush(
              lab.strokeOf('flatten', {
                from: [30, 24],
                to: [30, 24],
                radiusCells: 20,
                strength: 100,
                seconds: 2,
                levelM,
              }),
            );
          await terrain.rivers.move(terrain.waterways.courses[0], undefined, { seed: 1 });
          return (await terrain.read('height')).height[24 * 64 + 30] - levelM;
        },
        aboveM,
      );
      expect(Math.abs(riseM)).toBeLessThan(1);
    },
  );

  test('one Undo takes back a reset that was made during a run', async () => {
    const back = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      await terrain.runStorm(3);
      const before = await lab.wordsOf(terrain);
      await terrain.reset(lab.hillside().heights);
      await lab.keepRunning(terrain, 'storm', 3);
      await terrain.undo();
      return lab.hasWords(terrain, before);
    });
    expect(back).toBe(true);
  });

  test('what changes nothing leaves Redo as it is', async () => {
    const left = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(
        backend,
        lab.mapOf(40, 40, 10, () => 5),
      );
      await terrain.brush(lab.strokeOf('raise'));
      await terrain.undo();
      for (const tool of ['smooth', 'flatten']) await terrain.brush(lab.strokeOf(tool));
      for (const tool of ['mask', 'spring']) await terrain.brush(lab.strokeOf(tool, { invert: true }));
      await terrain.rivers.shape({}, { seed: 1 });
      await terrain.reset(new Float32Array(1600).fill(5));
      return terrain.undoHistory.actions;
    });
    expect(left).toEqual({ undo: [], redo: [{ label: 'raise' }] });
  });

  test('a drainage that is gone, or whose terrain is, gives an InputError and harms nothing else', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const [terrain, other] = [await lab.editable(backend), await lab.editable(backend)];
      const [destroyed, orphaned, before] = [await terrain.drain(), await terrain.drain(), await lab.wordsOf(other)];
      destroyed.destroy();
      const refused = (work) =>
        (async () => work())().then(
          () => false,
          (error) => error instanceof lab.InputError,
        );
      const errors = [];
      for (const use of [
        (own) => own.read('filled'),
        (own) => own.features(),
        (own) => own.catchment([9, 9]),
        lab.mapRivers,
      ])
        errors.push(await refused(() => use(destroyed)));
      await terrain.destroy();
      errors.push(await refused(() => lab.mapRivers(orphaned)));
      const unharmed = await lab.hasWords(other, before);
      await other.runStorm(2);
      return { errors, unharmed, balanced: await lab.balanced(other) };
    });
    expect(outcome).toEqual({ errors: Array(5).fill(true), unharmed: true, balanced: true });
  });
});
