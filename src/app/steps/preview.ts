import type { JobOptions, Terrain } from '../../api/index.ts';
import { coarseCopyOf, type EvaluateOptions } from '../../api/steps.ts';
import type { Workspace } from '../workspace.ts';

/** Where `work` has slow steps to do on the open map, a coarse copy shows their outcome meanwhile. */
export async function withCoarsePreview(
  workspace: Workspace,
  job: JobOptions,
  work: (terrain: Terrain, options: EvaluateOptions) => Promise<unknown>,
): Promise<void> {
  const { map } = workspace;
  if (!map) return;
  const onPlan: EvaluateOptions['onPlan'] = async (remaining, revision) => {
    const terrain = await coarseCopyOf(map.terrain, remaining, revision, { signal: job.signal });
    if (terrain) await workspace.showCopy({ ...map, terrain, source: terrain.state.start });
  };
  try {
    await work(map.terrain, { ...job, onPlan });
  } finally {
    if (workspace.preview) await workspace.showCopy(undefined);
  }
}
