import { describe, expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  // Raise and its like are exact but for rounding. Smooth and Erode here act on what they have just done.
  test.each([
    ['raise', 1e-4],
    ['lower', 1e-4],
    ['flatten', 1e-4],
    ['roughen', 1e-3],
    ['rain', 1e-3],
    ['mask', 1e-4],
    ['hardness', 1e-4],
    ['smooth', 0.05],
    ['erode', 0.1],
  ])('a stroke of %s is the same in one frame as in many uneven ones', async (tool, tolerance) => {
    const { size, difference } = await run(
      kind,
      async (lab, backend, tool) => {
        const outcome = async (cuts) => {
          const terrain = await lab.editable(backend);
          const look = async () => {
            const { height, water } = await terrain.read('height', 'water');
            if (lab.isPaintTool(tool)) return terrain.state.painting.paintLayer(tool).slice();
            return tool === 'rain' ? water : height;
          };
          const [before, action] = [await look(), { label: tool }];
          const at = (time) => [10.3 + 48 * time, 20.6 + 25 * time];
          for (let i = 1; i < cuts.length; i++) {
            const frame = { from: at(cuts[i - 1]), to: at(cuts[i]), seconds: 0.6 * (cuts[i] - cuts[i - 1]) };
            await terrain.editor.stroke(lab.strokeOf(tool, frame), action, true);
          }
          return (await look()).map((value, i) => value - before[i] || 0);
        };
        const whole = await outcome([0, 1]);
        const cut = await outcome(Array.from({ length: 24 }, (_, i) => (i / 23) ** 2));
        return {
          size: Math.hypot(...whole),
          difference: Math.hypot(...whole.map((value, i) => value - cut[i])),
        };
      },
      tool,
    );
    expect(size).toBeGreaterThan(5);
    expect(difference / size).toBeLessThan(tolerance);
  });

  test('a fast stroke leaves an even ridge, of the height that its speed gives', async () => {
    const crest = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(
        backend,
        lab.mapOf(90, 16, 10, () => 1),
      );
      for (const x of [0, 30, 60]) {
        await terrain.brush(lab.strokeOf('raise', { radiusCells: 3, from: [x, 8], to: [x + 30, 8], seconds: 1 }));
      }
      return [...(await terrain.read('height')).height.subarray(8 * 90 + 3, 8 * 90 + 87)];
    });
    // 12 m a second at the centre, and the falloff's integral across the brush is 16/15 radii.
    for (const heightM of crest) expect(heightM).toBeCloseTo(1 + (12 * (16 / 15) * 3) / 30, 3);
  });

  test('Flatten keeps to the height of the first ground that it met', async () => {
    const heights = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(40, 9, 10, (x) => (x < 3 ? NaN : 10 * x));
      const [terrain, action] = [await lab.editable(backend, map), { label: 'Flatten' }];
      for (const x of [1, 10, 30]) {
        const held = { radiusCells: 4, from: [x, 4], to: [x, 4], seconds: 5 };
        await terrain.editor.stroke(lab.strokeOf('flatten', held), action, true);
      }
      const { height } = await terrain.read('height');
      return [3, 11, 20, 30].map((x) => Math.round(100 * height[4 * 40 + x]) / 100);
    });
    expect(heights).toEqual([30, 100, 200, 100]);
  });

  test('Smooth takes out ripples of any length, and leaves the slope that they lie on', async () => {
    const left = await run(kind, async (lab, backend) => {
      const left = [];
      for (const length of [2, 3, 6, 12]) {
        const map = lab.mapOf(72, 72, 10, (x, y) => 3 * x + y + Math.cos((2 * Math.PI * x) / length));
        const terrain = await lab.editable(backend, map);
        await terrain.brush(lab.strokeOf('smooth', { radiusCells: 36, from: [36, 36], to: [36, 36], seconds: 0.5 }));
        const { height } = await terrain.read('height');
        left.push(lab.largest(height.subarray(36 * 72 + 30, 36 * 72 + 43), (z, i) => Math.abs(z - 3 * (30 + i) - 36)));
      }
      return left;
    });
    for (const rippleM of left) expect(rippleM).toBeLessThan(0.05);
  });

  test('Roughen adds about as much as it takes', async () => {
    const { raised, lowered } = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      await terrain.brush(lab.strokeOf('roughen', { from: [0, 33], to: [75, 33], seconds: 2 }));
      return (await terrain.ledger()).ground;
    });
    expect(raised / lowered).toBeGreaterThan(0.5);
    expect(raised / lowered).toBeLessThan(2);
  });

  test.each([
    ['a hill', -1, 30],
    ['a crater', 1, 30],
    ['a hill, under a brush wider than its samples', -1, 66],
  ])('Erode here cuts gullies all round %s, and only cuts', async (_, sign, radius) => {
    const { highest, reach, ring } = await run(
      kind,
      async (lab, backend, sign, radius) => {
        const [middle, side] = [radius + 3, 2 * radius + 7];
        const away = (i) => Math.hypot((i % side) - middle, Math.floor(i / side) - middle);
        const map = lab.mapOf(side, side, 10, (x, y) => 500 + 4 * sign * away(y * side + x));
        const terrain = await lab.editable(backend, map);
        const before = await lab.wordsOf(terrain);
        const held = { radiusCells: radius, from: [middle, middle], to: [middle, middle], seconds: 0.8 };
        await terrain.brush(lab.strokeOf('erode', held));
        const rises = lab.risesM(before, await lab.wordsOf(terrain));
        const raster = { width: side, height: side, wrap: false };
        const ring = Array.from({ length: 360 }, (_, degrees) => {
          const [x, y] = [Math.cos, Math.sin].map((part) => middle + 0.5 * radius * part(lab.radians(degrees)));
          return -lab.interpolate(raster, rises, x, y);
        });
        return { highest: lab.largest(rises), reach: lab.largest(rises, (rise, i) => (rise ? away(i) : 0)), ring };
      },
      sign,
      radius,
    );
    expect(highest).toBe(0);
    expect(reach).toBeLessThan(radius);
    const meanM = ring.reduce((a, b) => a + b) / 360;
    const gullies = [...ring.keys()].filter((i) => ring[i] > Math.max(meanM, ring.at(i - 1), ring[(i + 1) % 360]));
    expect(gullies.length).toBeGreaterThan(7);
    expect(Math.max(...ring)).toBeGreaterThan(2 * Math.min(...ring));
    // Steepest descent would put them all on the grid's axes and diagonals.
    expect(gullies.filter((degrees) => (degrees + 5) % 45 > 10).length).toBeGreaterThan(gullies.length / 2);
  });

  test('a stamp adds its picture at the height asked for, north up or turned clockwise, and fades at its rim', async () => {
    const [plain, turned] = await run(kind, async (lab, backend) => {
      const picture = { width: 400, height: 400, values: lab.mapOf(400, 400, 1, (x) => (x + 0.5) / 400).heights };
      const outcomes = [];
      for (const turnDeg of [0, 90]) {
        const terrain = await lab.editable(
          backend,
          lab.mapOf(45, 45, 10, () => 0),
        );
        await terrain.editor.stamp({ picture, at: [22, 22], radiusCells: 20, heightM: 100, turnDeg });
        const { height } = await terrain.read('height');
        // The picture is a half at its middle.
        const scale = 50 / height[22 * 46];
        const samples = [0, 8, 8 * 45, 19, 20].map((offset) => scale * height[22 * 46 + offset]);
        outcomes.push([...samples, lab.largest(height)].map((heightM) => Math.round(10 * heightM) / 10));
      }
      return outcomes;
    });
    expect(plain).toEqual([50, 70, 50, 0.1, 0, 100]);
    expect(turned).toEqual([50, 50, 70, 0.1, 0, 100]);
  });

  test('terraces and curves give each cell the height that its old one maps to', async () => {
    const { errorsM, levelShare, through } = await run(kind, async (lab, backend) => {
      const map = lab.mapOf(100, 8, 10, (x, y) => 2 * x + y / 4 - 50);
      const curves = [lab.curveThrough([0, 0.1, 0.8, 1]), lab.terraces(5, 1)];
      const errorsM = [];
      let height;
      for (const curve of curves) {
        const terrain = await lab.editable(backend, map);
        await terrain.editor.remap({ lowM: 0, highM: 100, curve }, { label: 'Curve' });
        ({ height } = await terrain.read('height'));
        errorsM.push(
          lab.largest(map.heights, (z, i) => Math.abs(height[i] - (z > 0 && z < 100 ? 100 * curve(z / 100) : z))),
        );
      }
      const levelShare = lab.total(height.subarray(25, 75), (z, i) => Number(height[26 + i] - z < 0.2)) / 50;
      return { errorsM, levelShare, through: [1 / 3, 2 / 3].map(curves[0]) };
    });
    for (const errorM of errorsM) expect(errorM).toBeLessThan(0.002);
    expect(levelShare).toBeCloseTo(0.7);
    expect(through).toEqual([expect.closeTo(0.1), expect.closeTo(0.8)]);
  });

  test('a spring is dragged by one action, pours on every step, and is taken away by a reversed stroke', async () => {
    const { places, poured, left, balanced } = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend, lab.hillside(), { parameters: { raining: false } });
      const [{ painting }, action] = [terrain.state, { label: 'Spring' }];
      for (const x of [12, 20]) await terrain.editor.stroke(lab.strokeOf('spring', { to: [x, 9] }), action, true);
      const places = painting.springs.map(({ place }) => place);
      const pour = async () => {
        await terrain.runStorm(3);
        return (await terrain.ledger()).water.brushed;
      };
      const poured = [await pour(), await pour()];
      await terrain.brush(lab.strokeOf('spring', { radiusCells: 2, from: [0, 9], to: [50, 9], invert: true }));
      poured.push(await pour());
      return { places, poured, left: painting.springs, balanced: await lab.balanced(terrain) };
    });
    expect({ places, left, balanced }).toEqual({ places: [[20, 9]], left: [], balanced: true });
    expect(poured[0]).toBeGreaterThan(1);
    expect(poured).toEqual([1, 2, 2].map((runs) => expect.closeTo(runs * poured[0], 6)));
  });

  test('painted fields stay within their ranges, and rain falls as it is painted', async () => {
    const { extremes, rainShare } = await run(kind, async (lab, backend) => {
      const terrain = await lab.editable(backend);
      const { painting } = terrain.state;
      const extremes = {};
      for (const tool of ['mask', 'hardness', 'rainfall']) {
        await terrain.brush(lab.strokeOf(tool, { to: [24, 27], seconds: 9 }));
        await terrain.brush(lab.strokeOf(tool, { from: [46, 40], seconds: 9, invert: true }));
        extremes[tool] = [Math.min(...painting.paintLayer(tool)), Math.max(...painting.paintLayer(tool))];
      }
      const rainWith = async (value) => {
        const own = await lab.editable(backend);
        await own.editor.paintLayer('rainfall', new Float32Array(75 * 67).fill(value), { label: 'Rainfall' });
        await own.runStorm(1);
        return (await own.ledger()).water.rain;
      };
      return { extremes, rainShare: (await rainWith(1e9)) / (await rainWith(1)) };
    });
    expect(extremes).toEqual({ mask: [0, 1], hardness: [-3, 3], rainfall: [0, 4] });
    expect(rainShare).toBeCloseTo(4, 2);
  });
});

test('a faulty edit is refused with the reason, and changes nothing', async () => {
  const { errors, same, actions } = await run('cpu', async (lab, backend) => {
    const terrain = await lab.editable(backend);
    const [{ editor }, before, action] = [terrain, await lab.wordsOf(terrain), { label: 'Faulty' }];
    const picture = { width: 1, height: 1, values: Float32Array.of(1) };
    const stamp = { picture, at: [9, 9], radiusCells: 5, heightM: 9, turnDeg: 0 };
    const attempts = [
      terrain.brush(lab.strokeOf('flatten', { levelM: NaN })),
      terrain.brush(lab.strokeOf('raise', { to: [3] })),
      editor.stamp({ ...stamp, picture: { ...picture, width: 2 } }),
      editor.stamp({ ...stamp, heightM: 1e6 }),
      editor.remap({ lowM: 9, highM: 1, curve: (share) => share }, action),
      editor.remap({ lowM: 1, highM: 9, curve: () => NaN }, action),
      editor.paintLayer('mask', new Float32Array(3), action),
    ].map((attempt) => attempt.catch((error) => `${error.name}: ${error.message}`));
    const errors = await Promise.all(attempts);
    return { errors, same: await lab.hasWords(terrain, before), actions: terrain.undoHistory.actions.undo };
  });
  const reasons = [
    'flatten to NaN',
    'pairs of numbers',
    '2×1 with 1',
    '1000000 m high',
    '9 to 1 m',
    'every height',
    '75×67',
  ];
  expect(errors).toEqual(reasons.map((reason) => expect.stringMatching(`^InputError.*${reason}`)));
  expect({ same, actions }).toEqual({ same: true, actions: [] });
});
