/** Puts a map back to what its steps start from, and takes such a start from a map. */
import { createFieldData } from '../compute/field.ts';
import { call } from '../compute/pass.ts';
import type { JobOptions, Scheduler } from '../compute/scheduler.ts';
import { bands, wholeRect } from '../core/grid.ts';
import { clamp } from '../core/math.ts';
import { MAX_SOIL, toGround } from '../domain/cells.ts';
import { adjustSoil } from '../processes/storm/adjust-soil.ts';
import { readLayers } from './layers.ts';
import { writeLayers } from './load-cells.ts';
import { newClock, PROCESS_LAYERS, type ProcessLayer } from './processes.ts';
import { freeWorkingMemory, layerField, type MapState, type Start, uploadPaint } from './state.ts';

const STRIP_CELLS = 1 << 20;

export function addSoil(state: MapState, scheduler: Scheduler, fromM: number, toM: number): Promise<void> {
  freeWorkingMemory(state);
  return scheduler.run(call(adjustSoil, { fields: state.fields, p: { addedSoil: toGround(toM) - toGround(fromM) } }));
}

async function writeSoil({ backend, grid, fields, parameters }: MapState, soil: Float32Array): Promise<void> {
  for (const strip of bands(wholeRect(grid), STRIP_CELLS)) {
    const cells = await backend.read(fields.cells, strip);
    for (let cell = 0; cell < cells.length / 4; cell++)
      cells[4 * cell + 3] = clamp(
        toGround(parameters.soilDepthM + (soil[strip.y * strip.width + cell] || 0)),
        0,
        MAX_SOIL,
      );
    await backend.write(fields.cells, cells, strip);
  }
}

/** Puts the map back to a start, with no steps and a new ledger. */
export async function loadStart(state: MapState, scheduler: Scheduler, start: Start, job?: JobOptions): Promise<void> {
  const { backend, fields, painting, parameters } = state;
  const { heights, waterways, waterDepths, layers: { soil, ...layers } = {}, paint = {}, clock } = start;
  for (const simulation of state.simulations.values()) simulation.reset?.();
  for (const name of Object.keys({ ...state.layers, ...layers })) {
    const field = await layerField(state, name);
    const values = createFieldData(field.type.format, heights.length);
    if (layers[name])
      for (let cell = 0; cell < values.length; cell++)
        values[cell] = layers[name][cell] * PROCESS_LAYERS[name].unitsPerM || 0;
    await backend.write(field, values);
  }
  Object.assign(state.clock, newClock(), clock);
  Object.assign(state, { start, steps: [], waterways, edits: 0 });
  await writeLayers(scheduler, fields.cells, heights, waterDepths, job);
  await (soil ? writeSoil(state, soil) : addSoil(state, scheduler, 0, parameters.soilDepthM));
  await state.accounts.restart(scheduler);
  await painting.start(heights, parameters.edges === 'wrapped');
  painting.restore(paint);
  await uploadPaint(state);
}

/** The map as it is now. What its water carries is left out. */
export async function takeStart(state: MapState): Promise<Start> {
  const { backend, grid, fields, waterways, painting, clock, parameters } = state;
  const names = Object.keys(state.layers) as ProcessLayer[];
  const { height, water, ...layers } = await readLayers(
    backend,
    fields.cells,
    ['height', 'water', 'soil', ...names],
    state.layers,
  );
  for (let cell = 0; cell < height.length; cell++) {
    layers.soil[cell] -= parameters.soilDepthM;
    water[cell] ||= 0;
  }
  const waterDepths = water.some((depthM) => depthM > 0) ? water : undefined;
  return { grid, heights: height, waterways, waterDepths, layers, paint: painting.save(), clock: { ...clock } };
}
