import type { Ledger } from '../../map/ledger.ts';

/** When there are this many samples, every other one goes. */
const MAX_SAMPLES = 400;

export interface Total {
  readonly step: number;
  readonly water: number;
  readonly sediment: number;
  readonly waterLeft: number;
  readonly groundLeft: number;
}

/** The ledger's main figures over the steps of a run, in m³. */
export class Totals {
  samples: Total[] = [];
  onChange?: () => void;
  private run: readonly unknown[] = [];
  /** The samples that are kept lie at least this many steps apart. */
  private gap = 0;

  /** `run` is what the steps are counted on: with another, the plot starts again. */
  add(run: readonly unknown[], step: number, { water, ground }: Ledger): void {
    if (run.some((part, index) => part !== this.run[index])) Object.assign(this, { run, samples: [], gap: 0 });
    const kept = this.samples.filter((sample) => sample.step < step);
    if (kept.length > 1 && kept[kept.length - 1].step - kept[kept.length - 2].step < this.gap) kept.pop();
    const full = kept.length >= MAX_SAMPLES;
    if (full) this.gap = (2 * step) / MAX_SAMPLES;
    this.samples = [
      ...kept.filter((_, index) => !full || index % 2 === 0),
      {
        step,
        water: water.standing,
        sediment: ground.suspended,
        waterLeft: water.left + water.toSea,
        groundLeft: ground.left,
      },
    ];
    this.onChange?.();
  }
}
