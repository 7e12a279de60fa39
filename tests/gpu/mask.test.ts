import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';
import { GROUND_EDITS } from '../support/edits.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each(Object.keys(GROUND_EDITS))('the mask protects ground from %s', async (name) => {
    const outcome = await run(
      kind,
      async (lab, backend, name) => {
        const map = lab.hillside();
        const terrain = await lab.editable(backend, map, { waterDepths: map.heights.map((z) => (z > 0 ? 0.5 : 0)) });
        const mask = map.heights.map((_, i) => Number(i % 75 < 36));
        await terrain.editor.paintLayer('mask', mask, { label: 'Mask' });
        const before = await lab.wordsOf(terrain);
        await lab.GROUND_EDITS[name](terrain);
        const rises = lab.risesM(before, await lab.wordsOf(terrain));
        const moved = (side) => lab.total(rises, (rise, i) => Number(rise !== 0 && mask[i] === side));
        return { masked: moved(1), free: moved(0) > 20, balanced: await lab.balanced(terrain) };
      },
      name,
    );
    expect(outcome).toEqual({ masked: 0, free: true, balanced: true });
  });

  test('removing a river puts back only what the mask let it cut', async () => {
    const leftM = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      const before = await lab.wordsOf(terrain);
      const mask = new Float32Array(75 * 67);
      await terrain.editor.paintLayer(
        'mask',
        mask.map((_, i) => (i % 75) / 60),
        { label: 'Mask' },
      );
      await lab.GROUND_EDITS.river(terrain);
      await terrain.editor.paintLayer('mask', mask, { label: 'Mask' });
      await terrain.rivers.move(terrain.waterways.courses[0], undefined, { seed: 1 });
      return lab.largest(lab.risesM(before, await lab.wordsOf(terrain)), Math.abs);
    });
    // The two changes are rounded apart.
    expect(leftM).toBeLessThanOrEqual(2 ** -16);
  });

  test('a brushed mask protects ground where a texel of paint covers several cells', async () => {
    const moved = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(
        backend,
        lab.mapOf(1100, 9, 10, (x, y) => 9 * ((x + y) % 3) + 5),
      );
      await terrain.brush(lab.strokeOf('mask', { radiusCells: 20, from: [500, 4], to: [600, 4], seconds: 2 }));
      const before = await lab.wordsOf(terrain);
      await terrain.brush(lab.strokeOf('raise', { from: [400, 4], to: [700, 4], seconds: 9 }));
      await terrain.runStorm(9);
      const rises = lab.risesM(before, await lab.wordsOf(terrain));
      return [470, 500, 551, 600, 630].map((x) => rises[4 * 1100 + x] !== 0);
    });
    expect(moved).toEqual([true, false, false, false, true]);
  });

  test.each(['runStorm', 'runSimple', 'runAges'])(
    'strokes are made between the slices of a step of %s, and the ledger balances',
    async (method) => {
      const outcome = await run(
        kind,
        async (lab, backend, method) => {
          const map = lab.hillside();
          const waterDepths = map.heights.map((z) => (z > 0 ? 0.5 : 0));
          const terrain = await lab.editable(backend, map, { waterDepths, parameters: { talusAngleDeg: 8 } });
          // The last of these steps slumps too.
          await terrain.runStorm(7);
          // Ages lets strokes in while it works on its copy of the ground.
          const scheduler = method === 'runAges' ? terrain.stepper.routing.onCopy : terrain.stepper.scheduler;
          Object.assign(scheduler, { fixedCells: 75 * 5 });
          const tools = ['raise', 'rain', 'mask', 'lower', 'smooth', 'erode', 'flatten', 'roughen', 'spring'];
          const admitAll = scheduler.betweenSlices;
          const strokes = [];
          let [made, within] = [0, 0];
          scheduler.betweenSlices = async (admit) => {
            const [n, before] = [strokes.length, made];
            // A map has room for only so many springs.
            if (n === 200) return admitAll(admit);
            const from = [8 + ((n * 17) % 50), (n * 29) % 67];
            const stroke = lab.strokeOf(tools[n % 9], { radiusCells: 5, from, to: from, seconds: 0.03 });
            strokes.push(terrain.editor.stroke(stroke, { label: stroke.tool }, true).then(() => made++));
            await admitAll(admit);
            within += made - before;
          };
          await terrain[method](1);
          await Promise.all(strokes);
          const { drift, ground, water } = await terrain.ledger();
          const order = terrain.undoHistory.actions.undo.map(({ label }) => label).slice(-strokes.length);
          return {
            drift,
            within,
            inOrder: order.every((label, n) => label === tools[n % 9]),
            counted: ground.raised > 0 && ground.lowered > 0 && water.brushed > 0,
          };
        },
        method,
      );
      expect(outcome).toMatchObject({ drift: { water: 0, ground: 0 }, inOrder: true, counted: true });
      expect(outcome.within).toBeGreaterThan(9);
    },
  );
});
