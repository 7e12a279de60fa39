/** Exports the map on screen. The panel loads this only when it is asked for. */

import { proxy, transfer } from 'comlink';
import {
  type ExportOrder,
  type ExportPlan,
  type ExportSource,
  formatForInput,
  HEIGHT_FORMATS,
  sourceOfTerrain,
} from '../../api/exports.ts';
import { needsPrj } from '../../api/formats.ts';
import { atSize, type JobOptions, type Terrain } from '../../api/index.ts';
import { buffersOfInput, sizeWithin } from '../../api/maps.ts';
import { partOf } from '../../api/steps.ts';
import { discard } from '../../core/discard.ts';
import { type HeightStatistics, heightStatistics } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import type { OpenMap } from '../open-map.ts';
import { sliceMs } from '../opening.ts';
import { sleep, tell } from '../page.ts';
import { WorkerClient } from '../worker-client.ts';
import type { Deliver, ExportResult, PageLayers } from './export.worker.ts';
import { askForExport, type Form, tileOrderOf } from './export-dialog.ts';
import { exportTiles } from './export-tiles.ts';
import { download } from './files.ts';
import { resampleInWorker } from './resampling.ts';
import { pictureOfView } from './view-picture.ts';

/** The page's other work gets a turn after this many cells. */
const SLICE_CELLS = 1 << 22;
const forms = new WeakMap<Terrain, Form>();

/** A name that every system accepts, and that Unreal does not take for a tile's. */
export function stemOf({ name, terrain }: OpenMap): string {
  const safe = name.replace(/\.[a-z][a-z\d]{1,6}$/i, '').replace(/[^\p{L}\p{N}_-]+/gu, '-');
  const untiled = safe.replace(/(\d)x(?=\d)/gi, '$1by').replace(/_([xy]\d)/gi, '-$1');
  const short = [...untiled].slice(0, 60).join('');
  const stem = short.replace(/^-+|-+$/g, '') || 'terrain';
  const eroded = Object.values(terrain.clock).some((figure) => figure > 0);
  return eroded && !stem.endsWith('-eroded') ? `${stem}-eroded` : stem;
}

async function inSlices(values: Float32Array, use: (part: Float32Array, first: number) => void): Promise<void> {
  for (let first = 0; first < values.length; first += SLICE_CELLS) {
    use(values.subarray(first, first + SLICE_CELLS), first);
    await sleep(0);
  }
}

async function measure(terrain: Terrain): Promise<HeightStatistics> {
  const { height } = await terrain.read('height');
  let [min, max, sum, voids] = [Infinity, -Infinity, 0, 0];
  await inSlices(height, (part) => {
    const own = heightStatistics(part);
    voids += own.voids;
    if (own.voids === part.length) return;
    [min, max] = [Math.min(min, own.min), Math.max(max, own.max)];
    sum += own.mean * (part.length - own.voids);
  });
  const ground = height.length - voids;
  discard([height.buffer]);
  return ground > 0 ? { min, max, voids, mean: sum / ground } : { min: NaN, max: NaN, mean: NaN, voids };
}

function layersOf({ terrain, source: opened }: OpenMap, source: ExportSource): Omit<PageLayers, 'onProgress'> {
  const { products } = terrain;
  const handOver = <T extends ArrayBufferView>(layer: T): T => transfer(layer, [layer.buffer]);
  return {
    heights: () => source.heights().then(handOver),
    soil: async () => handOver((await terrain.read('soil')).soil),
    water: async () => handOver((await terrain.read('water')).water),
    coverLayer: async (name) => terrain.state.layers[name] && handOver((await terrain.read(name))[name]),
    discharge: () => source.discharge().then(handOver),
    habitats: () => source.habitats().then(handOver),
    drainageLayer: (name) => source.drainageLayer(name).then(handOver),
    lakeLevels: () => source.lakeLevels().then(handOver),
    paintLayer: async (tool) => terrain.painting.paintLayer(tool),
    async openedHeights() {
      // The map still needs its own.
      const copy = new Float32Array(opened.heights.length);
      await inSlices(opened.heights, (part, first) => copy.set(part, first));
      return handOver(copy);
    },
    async riverMapInput() {
      const input = await products.withDrainage((drainage) => products.riverMapInput(drainage));
      return transfer(input, buffersOfInput(input));
    },
  };
}

/** Each export has its own worker, so cancelling stops it at once and its memory goes with it. */
function inWorker(
  map: OpenMap,
  source: ExportSource,
  order: ExportOrder,
  { signal, onProgress }: Required<JobOptions>,
): Promise<ExportResult> {
  const create = (): Worker => new Worker(new URL('./export.worker.ts', import.meta.url), { type: 'module' });
  const [request, page] = [
    { grid: source.grid, settings: source.settings, order },
    proxy({ ...layersOf(map, source), onProgress }),
  ];
  return new WorkerClient<Deliver>(create, 'exports').callOnce((deliver) => deliver(request, page), signal);
}

function orderOf(map: OpenMap, plan: ExportPlan, form: Form): ExportOrder {
  const { target, format, layout } = plan;
  const layers = [...form.layers];
  const described = format === 'r16' || format === 'r32' || (format === 'asc' && needsPrj(layout.grid));
  const hasSidecar = layers.includes('height') && described;
  const notes =
    target !== undefined || layers.length > 1 || layers.includes('materials') || layout.tiles.length > 1 || hasSidecar;
  return { plan, layers, stem: stemOf(map), main: 'height', meshErrorM: form.meshErrorM, notes };
}

async function exportFiles(
  app: App,
  map: OpenMap,
  plan: ExportPlan,
  form: Form,
  job: Required<JobOptions>,
): Promise<void> {
  const { natural, exaggeration } = app.settings;
  const source = sourceOfTerrain(map.terrain, map.source.heights, { natural, exaggeration });
  const order = orderOf(map, plan, form);
  const { name, blob, warnings } = await inWorker(map, source, order, job);
  download(name, blob);
  const coded = form.layers.has('height') && HEIGHT_FORMATS[plan.format].coded;
  if (coded) form.lastRangeM = plan.rangeM;
  if (order.notes) tell(`Exported ${name}. Its .txt file has the numbers to type in.`);
  // A lone picture has no text file, and is of no use without its range.
  else if (coded)
    tell(`Exported ${name}, with heights from ${plan.rangeM.map(formatForInput).join(' to ')} m.`, 'lasting');
  else tell(`Exported ${name}.`);
  for (const warning of warnings.slice(plan.warnings.length)) tell(warning, 'lasting');
}

/** The map is refined on a copy, which goes when its files are written. */
async function exportRefined(
  app: App,
  map: OpenMap,
  plan: ExportPlan,
  form: Form,
  job: Required<JobOptions>,
): Promise<void> {
  const size = sizeWithin(map.terrain.grid, form.side as number);
  const resample = resampleInWorker(job.signal);
  const terrain = await atSize(map.terrain, size, { ...partOf(job, 0, 0.5), sliceMs: sliceMs(app), resample });
  try {
    // Wear and deposit are what has changed at the working size.
    const [{ height }, { start }] = [await map.terrain.read('height'), terrain.state];
    const worn = form.layers.has('wear') || form.layers.has('deposit');
    const lost =
      worn &&
      (await resample({ ...map.source, heights: height.map((own, cell) => map.source.heights[cell] - own) }, size));
    const source = {
      ...start,
      heights: lost ? lost.heights.map((own, cell) => own + start.heights[cell]) : start.heights,
    };
    await exportFiles(app, { ...map, terrain, source }, plan, form, partOf(job, 0.5, 1));
  } finally {
    await terrain.destroy();
  }
}

async function exportView(app: App, map: OpenMap, { signal }: Required<JobOptions>): Promise<void> {
  const bitmap = await pictureOfView(app, signal);
  const picture = new OffscreenCanvas(bitmap.width, bitmap.height);
  picture.getContext('bitmaprenderer')?.transferFromImageBitmap(bitmap);
  const name = `${stemOf(map)}_view.png`;
  download(name, await picture.convertToBlob());
  tell(`Exported ${name}: ${picture.width} × ${picture.height} pixels.`);
}

/** The run is held throughout, so that the files agree with the numbers in the dialog. */
export async function exportMap(app: App): Promise<void> {
  await app.afterJobs();
  const { map, runner, settings } = app;
  if (!map) return;
  const { terrain } = map;
  const form = forms.get(terrain) ?? { format: 'png', layers: new Set(['height']) };
  forms.set(terrain, form);
  const resume = runner.running;
  await runner.pause();
  let statistics: HeightStatistics | undefined;
  await app.job('Measuring the map', async ({ signal }) => {
    const measured = await measure(terrain);
    if (!signal.aborted) statistics = measured;
  });
  await app.afterJobs();
  const seaLevelM = terrain.parameters.sea ? terrain.parameters.seaLevelM : undefined;
  const chosen =
    statistics &&
    map === app.map &&
    (await askForExport(form, {
      grid: terrain.grid,
      statistics,
      seaLevelM,
      settings,
      wrap: terrain.parameters.edges === 'wrapped',
    }));
  const tiles = tileOrderOf(form, terrain.grid);
  if (chosen && chosen !== 'view' && tiles && terrain === app.map?.terrain) {
    await exportTiles(app, terrain, {
      ...tiles,
      rangeM: HEIGHT_FORMATS[chosen.format].coded ? chosen.rangeM : undefined,
    });
  } else if (chosen && terrain === app.map?.terrain) {
    await app.job('Exporting', (job) =>
      chosen === 'view'
        ? exportView(app, map, job)
        : (form.side ? exportRefined : exportFiles)(app, map, chosen, form, job),
    );
  } else if (chosen) tell('Another map was opened meanwhile, so nothing was exported. Choose Export… again.', 'error');
  if (resume && map === app.map) runner.start();
}
