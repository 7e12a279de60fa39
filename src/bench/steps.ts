/** What it costs to change a list of steps, against building it, and how long a run and a save hold a map up. */
import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { randomStream } from '../core/hash.ts';
import { build } from '../engine/build.ts';
import { pointsOf, type Step, withPoints } from '../engine/steps/step.ts';
import { captureProject } from '../io/project/capture.ts';
import { STORM } from '../processes/storm/process.ts';
import { type Figure, median, type Result, seconds } from './copy.ts';
import { MAX_PEAK_BYTES } from './drain.ts';
import { hostCostOf } from './host-cost.ts';

const [STEPS, MOVES] = [50, 5];
const EXTENT_M = 4000;
const BUDGET_MB = 1024;
/** At 1024². */
const MAX_MOVE_PERCENT = 5;

/** Shapes, strokes and stamps in turn, with two runs among them. The last is a lake. */
function stepsOf(count: number): Step[] {
  const random = randomStream(1, 1);
  return Array.from({ length: count }, (_, index): Step => {
    const [x, y] = [0, 1].map(() => EXTENT_M * (0.15 + 0.6 * random()));
    const path = [
      [x, y],
      [x + 300, y + 500 * random()],
      [x + 700, y + 200],
    ];
    if (index === 15) return { type: 'erode', model: 'ages', years: 60_000 };
    if (index === 35) return { type: 'erode', model: 'storm', seconds: 60 };
    const kinds: Step[] = [
      { type: 'lake', outline: [...path.slice(0, 2), [x + 50, y + 600]] },
      { type: 'ridge', path },
      {
        type: 'strokes',
        strokes: [{ tool: 'raise', radiusM: 120, strength: 40, path: path.map((point, i) => [...point, i && 0.2]) }],
      },
      { type: 'valley', path },
      { type: 'stamp', at: [x, y], radiusM: 200, heightM: 60 },
      { type: 'road', path },
      {
        type: 'plateau',
        outline: [
          [x, y],
          [x + 200, y],
          [x + 150, y + 200],
        ],
      },
    ];
    return kinds[index % kinds.length];
  });
}

export async function benchSteps(backend: Backend, size: Size): Promise<Result> {
  const recipe = {
    preset: 'mountains',
    seed: 8,
    parameters: { extentKm: EXTENT_M / 1000, mountainHeightM: 1100 },
  } as const;
  const options = { sliceMs: 100, undoBytes: BUDGET_MB * 2 ** 20 };
  // Compiles the shaders.
  await (await build(backend, { ...recipe, width: 64, steps: stepsOf(STEPS) }, options)).terrain.destroy();
  const start = performance.now();
  const map = await build(backend, { ...recipe, ...size }, options);
  const { terrain } = map;
  const sourceSeconds = (performance.now() - start) / 1000;
  const stepsSeconds = await seconds(() => terrain.setSteps(stepsOf(STEPS)).then(() => backend.finish()));
  const move = (): Promise<void> => {
    const last = terrain.steps[STEPS - 1];
    const moved = withPoints(
      last,
      pointsOf(last).map(([x, y]) => [x + 30, y - 20]),
    );
    return terrain.setSteps(terrain.steps.with(-1, moved)).then(() => backend.finish());
  };
  const moves: number[] = [];
  while (moves.length < MOVES) moves.push(await seconds(move));
  const { readBacks } = await hostCostOf(backend, move);
  const cachedMb = terrain.undoHistory.bytes / 2 ** 20;

  const { copier } = terrain.state;
  await terrain.runStorm(2);
  await copier.idle();
  const stepMs = 1000 * (await seconds(() => terrain.stepper.run(STORM, 1, {}, true)));
  const firstMs = 1000 * (await seconds(() => terrain.runStorm(1)));
  await copier.idle();
  let heldMs = 0;
  const earlier = (): undefined => {
    const from = performance.now();
    void terrain.inspect(async () => {
      await backend.finish();
      heldMs = performance.now() - from;
    });
  };
  await captureProject(map, async () => {}, { wet: false, earlier });
  const undoSeconds = await seconds(() => terrain.undo());
  const cells = size.width * size.height;
  await terrain.destroy();

  const target = cells === 1024 ** 2 ? MAX_MOVE_PERCENT : undefined;
  const figures: Figure[] = [
    { name: 'buildSeconds', label: `A world and its ${STEPS} steps`, value: sourceSeconds + stepsSeconds, unit: 's' },
    { name: 'stepsSeconds', label: 'Of that, the steps', value: stepsSeconds, unit: 's' },
    { name: 'moveMs', label: 'Moving the last shape', value: 1000 * median(moves), unit: 'ms' },
    {
      name: 'movePercent',
      label: 'The same, of the build',
      value: (100 * median(moves)) / (sourceSeconds + stepsSeconds),
      unit: '%',
      atMost: target,
    },
    { name: 'moveReadBacks', label: 'The same', value: readBacks, unit: 'read-backs' },
    { name: 'cachedMb', label: 'Cached ground', value: cachedMb, unit: 'MB', atMost: BUDGET_MB },
    { name: 'stormMs', label: 'A Storm step', value: stepMs, unit: 'ms' },
    { name: 'runMs', label: 'The first of a run', value: firstMs, unit: 'ms' },
    { name: 'saveHeldMs', label: 'A save holds the map for', value: heldMs, unit: 'ms' },
    { name: 'undoSeconds', label: 'Undoing that run', value: undoSeconds, unit: 's' },
    {
      name: 'peakBytes',
      label: 'Peak',
      value: backend.peakGpuBytes / cells,
      unit: 'bytes a cell',
      atMost: cells >= 2048 ** 2 ? MAX_PEAK_BYTES : undefined,
    },
  ];
  return { figures };
}
