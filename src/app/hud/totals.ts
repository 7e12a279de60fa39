import type { Action } from '../../api/editing.ts';
import type { Ledger, Terrain } from '../../api/index.ts';
import { stepsOf, type TerrainProcess } from '../../api/maps.ts';
import { Observable, whenChanged } from '../observable.ts';
import type { Workspace } from '../workspace.ts';

/** When there are this many samples, every other one goes. */
const MAX_SAMPLES = 400;

export interface Total {
  readonly step: number;
  readonly water: number;
  readonly sediment: number;
  readonly waterLeft: number;
  readonly groundLeft: number;
}

/** What the steps of some samples are counted on. */
interface Series {
  readonly process: TerrainProcess;
  readonly samples: readonly Total[];
  /** The samples that are kept lie at least this many steps apart. */
  readonly gap: number;
}

function withSample({ process, samples, gap }: Series, step: number, { water, ground }: Ledger): Series {
  const kept = samples.filter((sample) => sample.step < step);
  if (kept.length > 1 && kept[kept.length - 1].step - kept[kept.length - 2].step < gap) kept.pop();
  const full = kept.length >= MAX_SAMPLES;
  const waterLeft = water.left + water.toSea;
  const sample = { step, water: water.standing, sediment: ground.suspended, waterLeft, groundLeft: ground.left };
  return {
    process,
    gap: full ? (2 * step) / MAX_SAMPLES : gap,
    samples: [...kept.filter((_, index) => !full || index % 2 === 0), sample],
  };
}

/** Counts the ledger, and keeps its main figures over the steps of a run, in m³. */
export class Totals extends Observable {
  latest?: { readonly ledger: Ledger; readonly process: TerrainProcess };
  private series?: Series;
  /** The series as it last stood under each action, or under the map before any, for Undo and Redo to return to. */
  private readonly earlier = new WeakMap<Action | Terrain, Series>();
  private counted?: { readonly terrain: Terrain; readonly turns: number };

  constructor(private readonly workspace: Workspace) {
    super();
    whenChanged(
      () => [workspace.map, workspace.process],
      () => workspace.track(this.count()),
    );
  }

  get samples(): readonly Total[] {
    return this.series?.samples ?? [];
  }

  /** Resolves with when the counting began, which may be after a wait for a step. */
  async count(): Promise<number> {
    const { map, process } = this.workspace;
    if (!map) return performance.now();
    const { terrain } = map;
    const { undoHistory } = terrain;
    try {
      // Asked for together, so that no step comes between.
      const [{ step, action, turns, begun }, ledger] = await Promise.all([
        terrain.inspect(async () => ({
          step: stepsOf(process, terrain.clock),
          action: undoHistory.actions.undo.at(-1) ?? terrain,
          turns: undoHistory.turns,
          begun: performance.now(),
        })),
        terrain.ledger(),
      ]);
      if (map !== this.workspace.map) return begun;
      const sameMap = this.counted?.terrain === terrain;
      const before =
        sameMap && turns === this.counted?.turns
          ? this.series
          : (this.earlier.get(action) ?? (sameMap ? this.series : undefined));
      this.series = withSample(before?.process === process ? before : { process, samples: [], gap: 0 }, step, ledger);
      this.counted = { terrain, turns };
      this.earlier.set(action, this.series);
      this.latest = { ledger, process };
      return begun;
    } catch (error) {
      if (map === this.workspace.map) throw error;
      return performance.now();
    }
  }
}
