import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';
import { GROUND_EDITS } from '../support/edits.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test('every kind of edit is undone and redone bit for bit, and the ledger balances after each', async () => {
    const { names, faults, actions } = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      const { state, undoHistory } = terrain;
      const brushes = ['rain', 'spring', ...lab.PAINT_TOOLS].map((tool) => [
        tool,
        () => terrain.brush(lab.strokeOf(tool)),
      ]);
      const edits = [
        ...Object.entries(lab.GROUND_EDITS),
        ['fill', () => terrain.fillRivers()],
        ...brushes,
        ['reset', () => terrain.reset(lab.hillside().heights.reverse())],
      ];
      const look = async () => ({
        arrays: [
          await lab.wordsOf(terrain),
          state.painting.texels,
          await backend.read(state.fields.mask),
          state.painting.paintLayer('form').slice(),
        ],
        rest: JSON.stringify([
          terrain.stormSteps,
          terrain.simpleTicks,
          terrain.agesYears,
          terrain.waterways.courses.length,
          state.painting.springs,
        ]),
      });
      // The paint's field is brought up to date only when a model needs it.
      const settled = () => terrain.inspect(lab.uploadPaint).then(look);
      const same = (a, b) => a.rest === b.rest && a.arrays.every((array, i) => lab.sameBits(array, b.arrays[i]));
      const [moments, faults] = [[await settled()], []];
      const check = async (what, right) => {
        if (!right) faults.push(what);
        if (!(await lab.balanced(terrain))) faults.push(`drift after ${what}`);
      };
      for (const [name, edit] of edits) {
        await edit(terrain);
        moments.push(await settled());
        await check(name, !same(moments.at(-1), moments.at(-2)));
      }
      const actions = undoHistory.actions.undo.length;
      for (const way of ['undo', 'redo']) {
        for (const i of way === 'undo' ? [...edits.keys()].reverse() : edits.keys()) {
          await terrain[way]();
          await check(`${way} of ${edits[i][0]}`, same(await look(), moments[way === 'undo' ? i : i + 1]));
        }
      }
      return { names: edits.map(([name]) => name), faults, actions };
    });
    expect(names).toEqual(expect.arrayContaining(Object.keys(GROUND_EDITS)));
    expect(faults).toEqual([]);
    expect(actions).toBe(names.length);
  });

  test('the frames of a stroke are one action, which Undo waits for, and a new edit ends what could be redone', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      const { editor, undoHistory } = terrain;
      const [before, action, changed] = [await lab.wordsOf(terrain), { label: 'Raise' }, []];
      const frames = [20, 40, 70].map((x) => editor.stroke(lab.strokeOf('raise', { to: [x, 66] }), action, true));
      await Promise.all([...frames, terrain.undo()]);
      const undone = [await lab.hasWords(terrain, before), undoHistory.actions];
      terrain.onChange = (rect) => changed.push(rect);
      await terrain.undo();
      await terrain.brush(lab.strokeOf('lower', { from: [9, 9], to: [9, 9] }));
      await terrain.redo();
      const actions = undoHistory.actions;
      await terrain.undo();
      return { undone, actions, changed };
    });
    expect(outcome).toEqual({
      undone: [true, { undo: [], redo: [{ label: 'Raise' }] }],
      actions: { undo: [{ label: 'lower' }], redo: [] },
      changed: [
        { x: 0, y: 0, width: 23, height: 20 },
        { x: 0, y: 0, width: 64, height: 64 },
      ],
    });
  });

  test('a stroke that was made in the middle of a step is taken back with the run that followed it', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend, lab.hillside(), { cellsPerSlice: 75 * 20 });
      const { editor, undoHistory } = terrain;
      const { scheduler: stepper } = terrain.stepper;
      const stroke = lab.strokeOf('raise', { from: [20, 50], to: [40, 52] });
      const start = await lab.wordsOf(terrain);
      await terrain.runStorm(1);
      const stepped = await lab.wordsOf(terrain);
      await terrain.undo();

      const admitAll = stepper.betweenSlices;
      let made;
      stepper.betweenSlices = (admit) => {
        made ??= editor.stroke(stroke, { label: 'Raise' }, true).then(() => terrain.stormSteps);
        return admitAll(admit);
      };
      await terrain.runStorm(9);
      const [end, labels] = [await lab.wordsOf(terrain), undoHistory.actions.undo.map(({ label }) => label)];
      await terrain.undo();
      const takenOff = lab.largest(lab.risesM(stepped, await lab.wordsOf(terrain)), Math.abs) < 0.01;
      await terrain.undo();
      const undone = await lab.hasWords(terrain, start);
      await Promise.all([terrain.redo(), terrain.redo()]);
      const redone = await lab.hasWords(terrain, end);
      return { stepsBefore: await made, labels, takenOff, undone, redone, balanced: await lab.balanced(terrain) };
    });
    expect(outcome).toEqual({
      stepsBefore: 0,
      labels: ['Storm', 'Raise'],
      takenOff: true,
      undone: true,
      redone: true,
      balanced: true,
    });
  });

  test('an Undo while Ages is routing is not overwritten by that step', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      const before = await lab.wordsOf(terrain);
      let undoing;
      terrain.undoHistory.onChange = () => {
        undoing ??= terrain.undo();
      };
      await terrain.runAges(1);
      await undoing;
      return [await lab.hasWords(terrain, before), terrain.agesSteps, await lab.balanced(terrain)];
    });
    expect(outcome).toEqual([true, 0, true]);
  });

  test('ground at the height limit, and poured water that has since run off, are undone without drift', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(20, 20, 3000, (x) => 2 * x - 13_900);
      const terrain = await lab.editable(backend, map, { parameters: { sea: false } });
      const before = await lab.wordsOf(terrain);
      const held = { from: [9, 9], to: [9, 9], radiusCells: 6 };
      await terrain.brush(lab.strokeOf('raise', { ...held, seconds: 60 }));
      const topM = lab.largest((await terrain.read('height')).height);
      await terrain.undo();
      const undone = await lab.hasWords(terrain, before);
      await terrain.runStorm(1);
      await terrain.brush(lab.strokeOf('rain', held));
      await lab.keepRunning(terrain, 'storm', 20);
      await terrain.undo();
      const { water, drift } = await terrain.ledger();
      return { topM, undone, drift, poured: water.brushed, steps: terrain.stormSteps };
    });
    expect(outcome).toEqual({ topM: 14_000, undone: true, drift: { water: 0, ground: 0 }, poured: 0, steps: 1 });
  });

  test('the cache keeps within its budget, and what it has dropped is undone by doing the steps again', async () => {
    const { kept, mostBytes, faults, emptied } = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      const { editor, undoHistory } = terrain;
      const [moments, faults] = [[], []];
      let mostBytes = 0;
      undoHistory.budgetBytes = 3.5 * 64 * 64 * 4;
      for (const label of 'abcde') {
        moments.push(await lab.wordsOf(terrain));
        await editor.stroke(lab.strokeOf('roughen'), { label }, false);
        mostBytes = Math.max(mostBytes, undoHistory.bytes);
      }
      const kept = undoHistory.actions.undo.map(({ label }) => label).join('');
      for (const words of moments.reverse()) {
        await terrain.undo();
        if (!(await lab.hasWords(terrain, words)) || !(await lab.balanced(terrain))) faults.push(terrain.steps);
      }
      undoHistory.budgetBytes = 0;
      return { kept, mostBytes, faults, emptied: [undoHistory.bytes, undoHistory.actions] };
    });
    expect({ kept, mostBytes, faults }).toEqual({ kept: 'abcde', mostBytes: 3 * 64 * 64 * 4, faults: [] });
    expect(emptied).toEqual([0, { undo: [], redo: [] }]);
  });

  test.each(['stroke', 'run'])(
    'a %s that is larger than the budget is undone and redone all the same',
    async (what) => {
      const outcome = await run(
        kind,
        async (lab, backend, what) => {
          const terrain = await lab.editable(backend);
          const action = { label: 'Long' };
          terrain.undoBytes = 17_000;
          await terrain.brush(lab.strokeOf('roughen'));
          const before = await lab.wordsOf(terrain);
          if (what === 'run') await terrain.runStorm(9);
          else
            for (const x of [40, 74, 40])
              await terrain.editor.stroke(lab.strokeOf('roughen', { to: [x, 40] }), action, true);
          const after = await lab.wordsOf(terrain);
          await terrain.undo();
          const undone = await lab.hasWords(terrain, before);
          await terrain.redo();
          const redoneM = lab.largest(lab.risesM(after, await lab.wordsOf(terrain)), Math.abs);
          return { changed: !lab.sameBits(before, after), undone, redoneM, balanced: await lab.balanced(terrain) };
        },
        what,
      );
      expect(outcome).toEqual({ changed: true, undone: true, redoneM: expect.closeTo(0, 2), balanced: true });
    },
  );

  test('a change of parameters is undone, with the run that it has acted on', async () => {
    const outcome = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      await terrain.runStorm(3);
      const [before, { parameters }] = [await lab.wordsOf(terrain), terrain];
      await terrain.set({ rainMmPerHour: 900, soilDepthM: 7 });
      await lab.keepRunning(terrain, 'storm', 4);
      const [{ changes }] = terrain.steps;
      await terrain.undo();
      return {
        changes,
        back: [await lab.hasWords(terrain, before), terrain.parameters === parameters],
        steps: terrain.stormSteps,
        after: 3 * terrain.stormStepSeconds,
      };
    });
    const changes = [{ after: expect.closeTo(outcome.after, 9), settings: { rainMmPerHour: 900, soilDepthM: 7 } }];
    expect(outcome).toMatchObject({ changes, back: [true, true], steps: 3 });
  });
});
