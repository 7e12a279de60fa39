import { FLOATS } from '../compute/field.ts';
import { call } from '../compute/pass.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { meanCellSizeM } from '../core/grid.ts';
import { flood, steady } from '../processes/storm/steady.ts';
import type { MapContext } from './context.ts';
import { drainMap } from './routing.ts';
import { withSettings } from './steps/recording.ts';
import type { Step } from './steps/step.ts';

/** Tops up the rivers and lakes to where Storm's rain would bring them in the end. It must be called as large work. */
export async function fillRivers(map: MapContext, router: Scheduler, job: JobOptions): Promise<void> {
  const { state, undoHistory, scheduler, queue } = map;
  const drainage = await drainMap(map, router, 'storm', job);
  try {
    const { network, discharge } = drainage;
    const fields = { ...state.fields, ...network.fields, discharge, heads: await network.scope.field(FLOATS) };
    const p = { ...network.p, roughness: state.parameters.roughness, cellSizeM: meanCellSizeM(state.grid) };
    await network.run(call(steady, { fields, p }));
    network.scope.free(discharge);
    await queue.betweenSteps(async () => {
      const step = withSettings<Step>({ type: 'fill-rivers' }, state.parameters);
      await undoHistory.trackAll({ label: 'Fill rivers', step }, () =>
        scheduler.run(call(flood, { fields, p: {}, counterSet: state.accounts.floods })),
      );
      map.changed();
    });
  } finally {
    drainage.destroy();
  }
}
