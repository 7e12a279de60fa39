import { describe, expect, test } from 'vitest';
import { REGISTRY } from '../../src/verify/registry.ts';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test('every pass matches its twin', async () => {
  const reports = await run('gpu', (lab, gpu) => lab.verify(gpu));
  expect(reports.filter((report) => !report.ok)).toEqual([]);
  expect(reports.map((report) => report.name)).toEqual(expect.arrayContaining(REGISTRY.map(({ pass }) => pass.name)));
});

test('every pass on the cells matches its twin when they lie in two textures', async () => {
  const onCells = REGISTRY.filter(({ pass }) => 'cells' in pass.fields).map(({ pass }) => pass.name);
  const reports = await run(
    'gpu',
    async (lab, _, only) => {
      const halved = await lab.requestGpuBackend(navigator.gpu);
      lab.refuseWholeCells({ backend: halved });
      halved.cellRows = 1;
      return lab.verify(halved, { only }).finally(() => halved.destroy());
    },
    onCells,
  );
  expect(reports.filter((report) => report.ok).map((report) => report.name)).toEqual(onCells);
});

test('cells of 8192², which this driver refuses as one texture, are written and read back', async () => {
  const outcome = await run('gpu', async (lab, gpu) => {
    const cells = await gpu.createField(lab.CELLS, 8192, 8192);
    const corner = { x: 8189, y: 8190, width: 3, height: 2 };
    await gpu.write(
      cells,
      Uint32Array.from({ length: 24 }, (_, i) => i + 1),
      corner,
    );
    const words = [...(await gpu.read(cells, { x: 8190, y: 8191, width: 2, height: 1 }))];
    cells.destroy();
    return words;
  });
  expect(outcome).toEqual([17, 18, 19, 20, 21, 22, 23, 24]);
});

test.each([
  ['an error of one unit', 'storm/evaporate', 'water -= lost', 'water -= lost - u32(lost > 0u)'],
  ['a flow that is not counted', 'storm/evaporate', 'count_evaporated(lost)', 'count_evaporated(0u)'],
  ['a wrong border row', 'storm/talus', 'y >= p.bounds.y', 'y > p.bounds.y'],
  ['a wrong constant', 'storm/flow', '4.0 * drag', '4.1 * drag'],
])('the comparison fails on %s', async (_, name, right, wrong) => {
  const failed = await run(
    'gpu',
    async (lab, _, name, right, wrong) => {
      const broken = await lab.requestGpuBackend(navigator.gpu, {
        ...lab.SHADERS,
        [name]: lab.SHADERS[name].replace(right, wrong),
      });
      const reports = await lab.verify(broken, { only: [name, 'storm/rain'] });
      broken.destroy();
      return reports.filter((report) => !report.ok).map((report) => report.name);
    },
    name,
    right,
    wrong,
  );
  expect(failed).toEqual([name]);
});

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each([
    ['fused equals separate', { separate: true }],
    ['sliced equals unsliced', { cellsPerSlice: 200 }],
  ])('%s, bit for bit', async (_, variant) => {
    const result = await run(
      kind,
      async (lab, backend, variant) => {
        const grid = { width: 45, height: 37, cellSizeM: [20, 25] };
        const parameters = {
          ...lab.defaults(lab.TERRAIN_PARAMETERS, { cellSizeM: 20 }),
          rainMmPerHour: 3000,
          sea: true,
          seaLevelM: -10,
        };
        const outcome = async ({ separate, cellsPerSlice = 1e9 }) => {
          const scope = new lab.Scope(backend, grid);
          const fields = await lab.createFields(scope);
          await lab.writeLayers(new lab.Scheduler(backend), fields.cells, lab.awkwardHeights(grid, 3));
          const scheduler = new lab.Scheduler(backend, { cellsPerSlice });
          const run = scheduler.run.bind(scheduler);
          if (separate) {
            scheduler.run = async (call) => {
              const stages = call.pass.defines?.map((name) =>
                lab.separateStages.find(({ defines }) => defines[0] === name),
              );
              for (const pass of stages ?? [call.pass]) await run({ ...call, pass });
            };
          }
          const clock = lab.newClock();
          const storm = lab.STORM.create({ backend, grid, fields, clock });
          for (; clock.stormSteps < 40; clock.stormSteps++)
            await storm.step({ scheduler, parameters, painted: false, masked: false });
          return {
            fields: await Promise.all(Object.values(fields).map((field) => backend.read(field))),
            counts: Object.values(await storm.flows()).map(({ units }) => Number(units)),
          };
        };
        const [plain, other] = [await outcome({}), await outcome(variant)];
        return {
          same: plain.fields.map((field, i) => lab.sameBits(field, other.fields[i])),
          counts: [plain.counts, other.counts],
        };
      },
      variant,
    );
    expect(result.same).toEqual([true, true, true, true, true]);
    expect(result.counts[1]).toEqual(result.counts[0]);
    expect(result.counts[0].filter((count) => count > 0).length).toBeGreaterThanOrEqual(5);
  });
});
