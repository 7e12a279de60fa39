import type { Ledger } from '../../engine/ledger.ts';
import type { Model } from '../../engine/probe.ts';
import type { Terrain } from '../../engine/terrain.ts';
import type { Action } from '../../engine/undo-history.ts';
import { MODELS } from '../models.ts';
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
  readonly model: Model;
  readonly samples: readonly Total[];
  /** The samples that are kept lie at least this many steps apart. */
  readonly gap: number;
}

function withSample({ model, samples, gap }: Series, step: number, { water, ground }: Ledger): Series {
  const kept = samples.filter((sample) => sample.step < step);
  if (kept.length > 1 && kept[kept.length - 1].step - kept[kept.length - 2].step < gap) kept.pop();
  const full = kept.length >= MAX_SAMPLES;
  const waterLeft = water.left + water.toSea;
  const sample = { step, water: water.standing, sediment: ground.suspended, waterLeft, groundLeft: ground.left };
  return {
    model,
    gap: full ? (2 * step) / MAX_SAMPLES : gap,
    samples: [...kept.filter((_, index) => !full || index % 2 === 0), sample],
  };
}

/** Counts the ledger, and keeps its main figures over the steps of a run, in m³. */
export class Totals {
  /** Told of each count. */
  readonly listeners = new Set<(ledger: Ledger, model: Model) => void>();
  private series?: Series;
  /** The series as it last stood under each action, or under the map before any, for Undo and Redo to return to. */
  private readonly earlier = new WeakMap<Action | Terrain, Series>();
  private counted?: { readonly terrain: Terrain; readonly turns: number };

  constructor(private readonly workspace: Workspace) {}

  get samples(): readonly Total[] {
    return this.series?.samples ?? [];
  }

  /** Resolves with when the counting began, which may be after a wait for a step. */
  async count(): Promise<number> {
    const { map, model } = this.workspace;
    if (!map) return performance.now();
    const { terrain } = map;
    const { undoHistory } = terrain;
    try {
      // Asked for together, so that no step comes between.
      const [{ step, action, turns, begun }, ledger] = await Promise.all([
        terrain.inspect(async () => ({
          step: MODELS[model].steps(terrain),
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
      this.series = withSample(before?.model === model ? before : { model, samples: [], gap: 0 }, step, ledger);
      this.counted = { terrain, turns };
      this.earlier.set(action, this.series);
      for (const listener of this.listeners) listener(ledger, model);
      return begun;
    } catch (error) {
      if (map === this.workspace.map) throw error;
      return performance.now();
    }
  }
}
