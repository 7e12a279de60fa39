import { type CounterSet, type Field, FLOATS } from '../../compute/field.ts';
import { call } from '../../compute/pass.ts';
import { sample } from '../../compute/sample.ts';
import { scoped } from '../../compute/scope.ts';
import { type Grid, MIN_SIDE, meanCellSizeM } from '../../core/grid.ts';
import { mix } from '../../core/math.ts';
import { rowAreasOf } from '../../core/row-areas.ts';
import type { Flows } from '../../domain/flows.ts';
import { seaLevel } from '../../domain/map-parameters.ts';
import { resampledGrid } from '../../domain/resample.ts';
import { Network, routeUniforms } from '../../drainage/network.ts';
import { JITTER } from '../ages/carving.ts';
import type { ProcessMap, Simulation, StepInputs } from '../process.ts';
import { glaciate } from './glaciate.ts';
import { grind } from './grind.ts';
import { GLACIER_STEP_YEARS, type GlacierParameters } from './parameters.ts';
import { USUAL_DEEPENING_M } from './troughs.ts';

/** A glacier is many such cells wide, so a finer grid would only cost more. */
const [COARSE_CELL_M, MAX_COARSE_SIDE] = [80, 512];
/** With a sea, a bed may be cut this share of the relief below it. */
const DEEPEST_FJORD = 0.3;

function coarseGridOf(grid: Grid): Grid {
  const shrink = Math.min(meanCellSizeM(grid) / COARSE_CELL_M, MAX_COARSE_SIDE / Math.max(grid.width, grid.height), 1);
  const [width, height] = [grid.width, grid.height].map((side) => Math.max(Math.round(shrink * side), MIN_SIDE));
  return resampledGrid(grid, { width, height });
}

/** The pipeline of a step. The ice is worked out on a coarse copy of the ground. */
export class Glaciers implements Simulation<GlacierParameters> {
  private readonly counterSet: CounterSet<'cut'>;

  constructor(private readonly map: ProcessMap) {
    this.counterSet = map.backend.createCounterSet(['cut'], rowAreasOf(map.grid));
  }

  step({ parameters, routing }: StepInputs<GlacierParameters>): Promise<void> {
    const { backend, grid, scale, fields, layers, clock } = this.map;
    const { counterSet } = this;
    const coarse = coarseGridOf(grid);
    const boundary = routeUniforms(parameters, JITTER, clock.glacierSteps);
    return scoped(backend, coarse, async (scope) => {
      const surface = await scope.field(FLOATS);
      await scoped(backend, grid, async (whole) => {
        const copy = { samples: surface, source: await routing.copyGround(whole) };
        await routing.onCopy.run(call(sample, { fields: copy, p: { sourceSize: [grid.width, grid.height] } }));
      });
      if (clock.glacierSteps === 0) {
        const land = (await backend.read(surface)).filter((heightM) => heightM > boundary.seaLevelM).sort();
        const [lowestLandM = 0, middleLandM = 0, highestLandM = 0] = [0, 0.5, 1].map(
          (share) => land[Math.floor(share * (land.length - 1))],
        );
        Object.assign(clock, { lowestLandM, middleLandM, highestLandM });
      }
      const fromMiddle = parameters.snowLinePercent / 50 - 1;
      const snowLineM = mix(
        clock.middleLandM,
        fromMiddle > 0 ? clock.highestLandM : clock.lowestLandM,
        Math.abs(fromMiddle),
      );
      const glaciers = await glaciate(await Network.route(routing.onCopy, scope, coarse, surface, boundary), {
        snowLineM,
        share: ((parameters.iceCuttingMmPerYear / 1000) * GLACIER_STEP_YEARS) / USUAL_DEEPENING_M,
        lowestM: clock.lowestLandM - (parameters.sea ? DEEPEST_FJORD * scale.reliefM : 0),
        seed: 31,
      });
      const p = {
        wrap: boundary.wrap,
        coarseSize: [coarse.width, coarse.height],
        snowLineM,
        seaLevel: seaLevel(parameters),
      };
      const ice = layers.ice as Field<'r32uint'>;
      await routing.uninterrupted.run({
        ...call(grind, { fields: { ...fields, ice, glaciers }, p, counterSet }),
        inStrips: true,
      });
    });
  }

  async flows(): Promise<Partial<Flows>> {
    const { cut } = await this.counterSet.readSums();
    return { incised: cut, groundLeft: cut };
  }

  destroy(): void {
    this.counterSet.destroy();
  }
}
