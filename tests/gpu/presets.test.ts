import { expect, test } from 'vitest';
import { PRESETS } from '../../src/generation/world/presets.ts';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test.each(Object.keys(PRESETS))(
  'on the %s, every pass agrees with its twin, and an error in one cell would not',
  async (preset) => {
    const { differing, missed, planted } = await run(
      'gpu',
      async (lab, gpu, preset) => {
        const world = await lab.generate(gpu, { preset, seed: 8, width: 64 });
        const terrain = await lab.Terrain.create(gpu, world, { parameters: world.parameters });
        await terrain.runStorm(10);
        const scene = await lab.sceneOfMap(await lab.takeExcerpt(terrain, lab.wholeRect(terrain.grid)));
        const found = { differing: [], missed: [], planted: 0 };
        for (const { pass, trials } of lab.REGISTRY) {
          const task = lab.taskOf(pass, scene, trials(scene)[0]);
          const [ours, twin] = [await lab.runTask(gpu, task), await lab.LOCAL_TWINS.run(task)];
          const agrees = () => lab.reportOn(pass, lab.discrepancyOf(task, ours, twin)).ok;
          if (!agrees()) found.differing.push(pass.name);
          for (const [name, [access]] of Object.entries(pass.fields)) {
            const values = ours.fields[name];
            const isValue = (value) => Math.abs(value) < 1e30;
            if (access === 'read' || !values.some(isValue)) continue;
            // A hundredth of the field's largest value, or a sixteenth of a metre of ground.
            const size = lab.largest(values, (value) => (isValue(value) ? Math.abs(value) : 0));
            const cell = values.findIndex(isValue);
            const right = values[cell];
            values[cell] +=
              values instanceof Float32Array ? 0.01 * Math.max(size, 1) : 4096 + Number(values.BYTES_PER_ELEMENT === 1);
            if (agrees()) found.missed.push(`${pass.name} ${name}`);
            values[cell] = right;
            found.planted++;
          }
        }
        await terrain.destroy();
        return found;
      },
      preset,
    );
    expect({ differing, missed }).toEqual({ differing: [], missed: [] });
    expect(planted).toBeGreaterThan(50);
  },
);
