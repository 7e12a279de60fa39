import type { CounterSet, TileActivity } from '../../compute/field.ts';
import { call, type Kernel } from '../../compute/pass.ts';
import { cellAreaM2, grownRect, wholeRect } from '../../core/grid.ts';
import { hash } from '../../core/hash.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import { WATER_SHIFT, WATER_UNITS_PER_M } from '../../domain/cells.ts';
import type { Flows } from '../../domain/flows.ts';
import type { ProcessMap, Simulation, StepInputs } from '../process.ts';
import { advance, slump } from './advance.ts';
import { drawdownUniforms, flowUniforms, stageUniforms, stepSeconds, waterPerStep } from './coefficients.ts';
import { flow } from './flow.ts';
import type { StormParameters } from './parameters.ts';
import { exchangeAtRim, sidesOf } from './rim.ts';
import { STAGE_COUNTERS, type StageCounter, stageFlows } from './stage.ts';
import { type SubstepCheck, Substeps } from './substeps.ts';
import { TALUS_INTERVAL } from './talus.ts';

/** Storm's passes, each with how often it runs in a step. */
export const STORM_PASSES: readonly (readonly [pass: Kernel, runsPerStep: number])[] = [
  [flow, 1],
  [advance, 1 - 1 / TALUS_INTERVAL],
  [slump, 1 / TALUS_INTERVAL],
];

const MOVING_ONLY = { rain: 0, evaporation: 0, soilRate: 0, rockRate: 0, settleRate: 0 } as const;

/** Hands out a fractional amount a step in whole units, carrying the remainder. */
class FractionCarrier {
  private remainder = 0;

  take(amount: number): number {
    const whole = Math.floor(this.remainder + amount);
    this.remainder += amount - whole;
    return whole;
  }
}

/** The state that Storm keeps beside the map's cells, and the pipeline of a step. */
export class Storm implements Simulation<StormParameters> {
  /** Counts every sub-step, where Undo and Reset turn the clock back. */
  private tick = 0;
  private slumpedAt = 0;
  /** What the activity was found under. */
  private conditions: readonly unknown[] = [];
  private rain = new FractionCarrier();
  private evaporation = new FractionCarrier();

  private readonly counterSet: CounterSet<StageCounter>;
  private readonly divider: Substeps;
  private readonly activity?: TileActivity;

  constructor(private readonly map: ProcessMap) {
    const { backend, grid } = map;
    this.counterSet = backend.createCounterSet(STAGE_COUNTERS, rowAreasOf(grid));
    this.divider = new Substeps(backend);
    this.activity = backend.createActivity?.(grid);
  }

  get substeps(): number {
    return this.divider.count;
  }

  async step({
    scheduler,
    parameters,
    window,
    rim,
    painted,
    masked,
    springUnits = 0,
  }: StepInputs<StormParameters>): Promise<void> {
    const { counterSet } = this;
    const { grid, fields, clock } = this.map;
    const steps = clock.stormSteps;
    const rect = window ?? wholeRect(grid);
    const conditions = [parameters, window, painted, masked];
    if (conditions.some((now, index) => now !== this.conditions[index])) this.activity?.wake();
    this.conditions = conditions;
    const rainUnits = parameters.raining ? waterPerStep(grid, parameters.rainMmPerHour) : 0;
    const evaporationUnits = waterPerStep(grid, parameters.evaporationMmPerHour);
    const edgeRim = rim && !window;
    const unitsPerFlow = (stepSeconds(grid) * WATER_UNITS_PER_M) / cellAreaM2(grid);
    const entering = (edgeRim && grid.surroundings?.inflows) || [];
    const riverUnits = entering.reduce((sum, river) => sum + river.dischargeM3PerS * unitsPerFlow, 0);
    const supply = (rainUnits * rect.width * rect.height + springUnits + riverUnits) / 2 ** WATER_SHIFT;
    const before = this.divider.count;
    const look = (): SubstepCheck => ({ fields, rect, p: drawdownUniforms(grid, parameters, rect, before) });
    const substeps = await this.divider.choose(scheduler, look, supply);
    const step = {
      rain: this.rain.take(rainUnits),
      evaporation: this.evaporation.take(evaporationUnits),
      painted: Number(painted),
      masked: Number(masked),
      seed: hash(steps, 1, 0),
    };
    const whole = { ...stageUniforms(grid, parameters, step, rect), ...(edgeRim && { openEdges: [-1, -1, -1, -1] }) };

    for (let done = 0, left = substeps - 1; left >= 0; done++, left--) {
      const tick = ++this.tick;
      // A window's result is copied back whole, so none of it may be skipped.
      const skipping = window ? undefined : this.activity && { activity: this.activity, tick };
      const flowing = flowUniforms(grid, parameters, hash(steps, 0, left), rect, substeps, done ? substeps : before);
      // The faces to the west and north of a window lie outside it, and must be closed.
      await scheduler.run({ ...call(flow, { fields, p: flowing }), rect: grownRect(grid, rect, 1), skipping });
      // All but the last sub-step only move the water and its load.
      const p =
        left > 0
          ? { ...whole, ...MOVING_ONLY, seed: hash(steps, 1, left) }
          : { ...whole, capacity: whole.capacity * substeps };
      const slumps = left === 0 && (steps + 1) % TALUS_INTERVAL === 0 && parameters.slumping > 0;
      const changedSince = slumps ? this.slumpedAt : undefined;
      await scheduler.run({
        ...call(slumps ? slump : advance, { fields, p, counterSet, rect }),
        skipping: skipping && { ...skipping, changedSince },
      });
      if (slumps) this.slumpedAt = tick;
      if (!rim) continue;
      const inflow = {
        rain: (edgeRim ? unitsPerFlow : Math.max(rainUnits - evaporationUnits, 0)) / substeps,
        seaLevel: whole.seaLevel,
        seed: p.seed,
      };
      for (const [side, own] of sidesOf(grid, rect).entries()) {
        const placed = { ...inflow, side, corner: [own.x, own.y] };
        await scheduler.run(call(exchangeAtRim, { fields: { ...fields, rim }, p: placed, counterSet, rect: own }));
      }
    }
  }

  flows(): Promise<Partial<Flows>> {
    return stageFlows(this.counterSet);
  }

  mapChanged(): void {
    this.divider.alert();
  }

  /** For a map that is dry again. The faces need no clearing: the flow pass zeroes every dry one. */
  reset(): void {
    this.rain = new FractionCarrier();
    this.evaporation = new FractionCarrier();
  }

  destroy(): void {
    this.counterSet.destroy();
    this.activity?.destroy();
  }
}
