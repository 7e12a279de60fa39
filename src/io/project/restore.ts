/** Brings a project back: onto a backend, or only as heights. */

import type { BiomeTable } from '../../climate/biomes.ts';
import type { Backend } from '../../compute/backend.ts';
import { asFieldData } from '../../compute/field.ts';
import type { JobOptions, SchedulerOptions } from '../../compute/scheduler.ts';
import { Scheduler } from '../../compute/scheduler.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import { GROUND_UNITS_PER_M, MAX_GROUND, MAX_SOIL, VOID } from '../../domain/cells.ts';
import type { MapWithSource } from '../../engine/build.ts';
import type { Entries } from '../../engine/history/undo-history.ts';
import { checkLayers, readLayers } from '../../engine/layers.ts';
import { takeStart } from '../../engine/start.ts';
import { layerField, type MapState, type Start, uploadPaint } from '../../engine/state.ts';
import { type InitialState, Terrain } from '../../engine/terrain.ts';
import { checkRecipe } from '../../generation/world/recipe-file.ts';
import { type PaintLayers, samePaintLayers } from '../../landforms/brushes/painting.ts';
import { Patch, TILE, tilesOn } from '../../landforms/rivers/tiles.ts';
import type { Waterways } from '../../landforms/rivers/waterways.ts';
import type { Experiment } from '../../lessons/experiment.ts';
import { EXPERIMENTS, type ExperimentName } from '../../lessons/experiments.ts';
import { damagedProject } from './damaged.ts';
import type { Manifest, Project, StoredWaterways } from './manifest.ts';
import { CELL_PARTS, isKept, PAINT_PARTS, stripsOf } from './parts.ts';
import { readSteps } from './stored-steps.ts';

export interface Restored extends MapWithSource {
  readonly source: MapWithSource['source'] & InitialState;
  readonly lesson?: ExperimentName;
}

/** The parts are read before the whole is made, so a header that claims more than the file holds costs nothing. */
async function joined(
  project: Project,
  part: string,
  decode: (words: Uint32Array<ArrayBuffer>) => Float32Array,
  job: JobOptions,
): Promise<Float32Array> {
  const { grid } = project.manifest;
  let heights: Float32Array | undefined;
  for (const [index, { y, width, height }] of stripsOf(grid).entries()) {
    job.signal?.throwIfAborted();
    const strip = decode(await project.part(`${part}/${index}`, width * height));
    heights ??= new Float32Array(grid.width * grid.height);
    heights.set(strip, y * width);
  }
  return heights as Float32Array;
}

function checkGround(words: Uint32Array): void {
  if (words.some((word) => (word | 0) !== VOID && Math.abs(word | 0) > MAX_GROUND))
    throw damagedProject('its ground is out of range');
}

/** Where a project has no beds, its rivers are taken to have left the ground as `heights` has it. */
async function waterwaysOf(
  project: Project,
  when: 'now' | 'opened' | 'start',
  heights: () => Promise<Float32Array>,
): Promise<Waterways> {
  const { manifest } = project;
  const { grid } = manifest;
  const {
    courses,
    beds: hasBeds,
    deltas,
    style,
  } = {
    now: manifest.waterways,
    opened: manifest.openedWaterways,
    start: manifest.start?.waterways as StoredWaterways,
  }[when];
  const [tiles, { width, height }] = [courses.flatMap((course) => course.tiles), tilesOn(grid)];
  const read = async (part: string): Promise<Float32Array> =>
    new Float32Array((await project.part(`${part}/${when}`, tiles.length * TILE * TILE)).buffer);
  const cuts = await read('cuts');
  const beds = hasBeds ? await read('beds') : new Float32Array(cuts.length);
  if (tiles.some((tile) => tile >= width * height) || !cuts.every(Number.isFinite))
    throw damagedProject('a river lies off the map');
  let next = 0;
  const own = courses.map(({ tiles, ...course }) => {
    const patch = new Patch();
    for (const tile of tiles) {
      const [first, end] = [next * TILE * TILE, ++next * TILE * TILE];
      patch.tiles.set(tile, cuts.slice(first, end));
      patch.beds.set(tile, beds.slice(first, end));
    }
    return { ...course, patch };
  });
  const ground = !hasBeds && tiles.length > 0 ? (await heights()).slice() : undefined;
  for (const { patch } of ground ? own.toReversed() : []) {
    patch.eachCell(grid, (x, y, cell, changes, left) => {
      const earlier = ground as Float32Array;
      left[cell] = earlier[y * grid.width + x];
      earlier[y * grid.width + x] -= changes[cell];
    });
  }
  return { courses: own, deltas, ...(style && { style }) };
}

function groundOf(project: Project, job: JobOptions): Promise<Float32Array> {
  const decode = (words: Uint32Array): Float32Array => {
    checkGround(words);
    return new Float32Array(words.length).map((_, i) =>
      (words[i] | 0) === VOID ? NaN : (words[i] | 0) / GROUND_UNITS_PER_M,
    );
  };
  return joined(project, 'ground', decode, job);
}

/** The ground as it was when it was saved, and its rivers. */
export async function projectHeights(
  project: Project,
  job: JobOptions = {},
): Promise<Heightmap & { waterways: Waterways }> {
  const heights = await groundOf(project, job);
  return { grid: project.manifest.grid, heights, waterways: await waterwaysOf(project, 'now', async () => heights) };
}

/** A project with no water of its own keeps what the map starts with. */
async function restoreCells(state: MapState, project: Project, job: JobOptions): Promise<void> {
  const { backend, grid, fields } = state;
  const strips = stripsOf(grid);
  for (const [index, strip] of strips.entries()) {
    job.signal?.throwIfAborted();
    job.onProgress?.(0.4 + (0.6 * index) / strips.length);
    const cells = await backend.read(fields.cells, strip);
    for (const [word, part] of CELL_PARTS.entries()) {
      if (!isKept(part, project.manifest.wet)) continue;
      const words = await project.part(`${part}/${index}`, cells.length / 4);
      if (part === 'ground') checkGround(words);
      const bits = part === 'soil' ? MAX_SOIL : -1;
      for (let cell = 0; cell < words.length; cell++) cells[4 * cell + word] = words[cell] & bits;
    }
    await backend.write(fields.cells, cells, strip);
    for (const name of project.manifest.layers ?? []) {
      const field = await layerField(state, name);
      await backend.write(
        field,
        asFieldData(field, await project.part(`layers/${name}/${index}`, cells.length / 4)),
        strip,
      );
    }
  }
}

async function paintOf(
  { painting }: MapState,
  project: Project,
  folder: string,
  words: Manifest['paintWords'],
): Promise<Partial<PaintLayers>> {
  const paint: Partial<Record<keyof typeof words, Float32Array>> = {};
  for (const name of PAINT_PARTS.filter((own) => own in words)) {
    const values = new Float32Array((await project.part(`${folder}/${name}`, words[name] ?? 0)).buffer);
    if (!painting.isSound(values)) throw damagedProject(`its ${name} has gaps`);
    paint[name] = name === 'form' ? values : painting.fit(name, values);
  }
  return paint;
}

async function startOf(state: MapState, project: Project, job: JobOptions): Promise<Start> {
  const { version, start: stored } = project.manifest;
  // It knows no steps, so they start from the map as it was saved.
  if (version === 1) return takeStart(state);
  if (!stored) return state.start;
  const parts: Record<string, Float32Array> = {};
  for (const name of stored.parts)
    parts[name] = await joined(project, `start/${name}`, (words) => new Float32Array(words.buffer), job);
  const { heights = state.start.heights, waterDepths, ...layers } = parts;
  await checkLayers({ grid: state.grid, heights }, waterDepths);
  const paint = { ...(await paintOf(state, project, 'start/paint', stored.paintWords)), springs: stored.springs };
  const waterways = await waterwaysOf(project, 'start', async () => heights);
  return { grid: state.grid, heights, waterways, waterDepths, layers, paint, clock: stored.clock };
}

async function isAsOpened({ backend, fields, start, clock }: MapState): Promise<boolean> {
  if (Object.values(clock).some((figure) => figure !== 0)) return false;
  const { height, water } = await readLayers(backend, fields.cells, ['height', 'water']);
  return height.every((own, cell) => !(Math.abs(own - start.heights[cell]) > 1e-3 || water[cell] > 0));
}

async function restoreState(state: MapState, project: Project, job: JobOptions): Promise<Entries> {
  const { backend, painting } = state;
  const { clock, springs, paintWords } = project.manifest;
  const unpainted = painting.save();
  await restoreCells(state, project, job);
  const coarse = Object.fromEntries(PAINT_PARTS.map((name) => [name, painting.size.width * painting.size.height]));
  painting.restore({ ...(await paintOf(state, project, 'paint', { ...coarse, ...paintWords })), springs });
  state.waterways = await waterwaysOf(project, 'now', () => groundOf(project, job));
  Object.assign(state.clock, clock);
  await state.accounts.restart(new Scheduler(backend));
  await uploadPaint(state);
  const untouched =
    project.manifest.version === 1 && samePaintLayers(unpainted, painting.save()) && (await isAsOpened(state));
  if (!untouched) state.start = await startOf(state, project, job);
  const { steps, entries } = await readSteps(project, state);
  state.steps = steps;
  return entries;
}

export async function restoreProject(
  backend: Backend,
  project: Project,
  options: SchedulerOptions & JobOptions = {},
): Promise<Restored> {
  const { name, grid, scale, parameters, biomes, ...manifest } = project.manifest;
  const recipe = manifest.recipe === undefined ? undefined : checkRecipe(manifest.recipe);
  const lesson = Object.keys(EXPERIMENTS).find((own) => own === manifest.lesson) as ExperimentName | undefined;
  const start = lesson && (EXPERIMENTS[lesson] as Experiment).landscape();
  const heights = await joined(project, 'opened', (words) => new Float32Array(words.buffer), options);
  const source = { ...start, grid, heights, waterways: await waterwaysOf(project, 'opened', async () => heights) };
  const size = manifest.plates;
  const plates = size && { ...size, codes: Uint8Array.from(await project.part('plates', size.width * size.height)) };
  const terrain = await Terrain.create(backend, source, {
    ...options,
    onProgress: (done) => options.onProgress?.(0.2 + 0.2 * done),
    waterDepths: start?.waterDepths,
    parameters,
    scale,
    biomes: biomes as BiomeTable,
    cartography: manifest.cartography,
  });
  try {
    const entries = await terrain.inspect((state) => restoreState(state, project, options));
    terrain.undoHistory.clear();
    terrain.undoHistory.entries = entries;
  } catch (error) {
    await terrain.destroy();
    throw error;
  }
  return { name, terrain, source, recipe, plates, lesson };
}
