/** The text over the map: what is open, how to move, the speed and the ledger. */

import type { Ledger, Terrain } from '../../api/index.ts';
import { ledgerWarnings, stepsOf, type TerrainProcess } from '../../api/maps.ts';
import { meanCellSizeM } from '../../core/grid.ts';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { byId, make, report, sleep, tell } from '../page.ts';
import { windowOf } from '../tools/storm-window.ts';
import { compact, figure as rounded, withUnit } from '../units.ts';

const REFRESH_MS = 400;
/** The ledger is counted for at most this share of a run's time. */
const COUNTING_SHARE = 1 / 4;
const COUNTING_SHARE_IN_WINDOW = 1 / 30;
/** Storm is slow below this many steps a second, and a window helps on a map of more than this many cells. */
const SLOW_RATE = 4;
const LARGE_CELLS = 1024 ** 2;
const TRY_A_WINDOW =
  'Storm is slow on all of this map. “Storm window”, under Erosion, runs a part of it at full speed.';

const spelt = new Intl.NumberFormat('en', { notation: 'compact', compactDisplay: 'long', maximumSignificantDigits: 3 });

function tableOf(process: TerrainProcess, caption: string, rows: Readonly<Record<string, number>>): HTMLTableElement {
  const lines = Object.entries(rows).map(([label, m3]) =>
    make('tr', {}, make('th', { scope: 'row' }, label), make('td', {}, withUnit(compact.format(m3), 'm³', process))),
  );
  return make('table', {}, make('caption', {}, caption), ...lines);
}

function showLedger({ water, ground, drift }: Ledger, process: TerrainProcess): void {
  const table = tableOf.bind(undefined, process);
  const moved: Record<string, number> = !process.water
    ? { Uplifted: ground.uplifted }
    : { 'In the water': ground.suspended };
  byId('ledger').replaceChildren(
    !process.water
      ? table('Rivers', { Cut: ground.incised, 'Laid down': ground.deposited })
      : table('Water', {
          'At the start': water.initial,
          Rain: water.rain,
          Poured: water.brushed + water.flooded,
          Evaporated: water.evaporated,
          'Left the land': water.left + water.toSea,
          ...(water.undone !== 0 && { Undone: water.undone }),
          'On the map': water.standing,
          Drift: drift.water,
        }),
    table('Ground', {
      'Tools added': ground.raised + ground.built,
      'Tools took': ground.lowered + ground.carved,
      ...moved,
      'Left the map': ground.left,
      ...(ground.undone !== 0 && { Undone: ground.undone }),
      'Net change': ground.standing - ground.initial,
      Drift: drift.ground,
    }),
  );
}

function duration(seconds: number): string {
  if (seconds < 120) return `${rounded.format(seconds)} s`;
  return seconds < 7200 ? `${rounded.format(seconds / 60)} min` : `${rounded.format(seconds / 3600)} h`;
}

function elapsedOf(process: TerrainProcess, { clock, grid }: Terrain): string {
  const elapsed = process.elapsed?.(clock, grid);
  if (!elapsed) return '';
  return elapsed.unit === 'years'
    ? ` · ${spelt.format(elapsed.amount)} years`
    : ` · ${duration(elapsed.amount)} of weather`;
}

function showSubject(app: App): void {
  const { tool, tools, camera } = app;
  const map = app.preview ?? app.map;
  byId('adapter').textContent = `Adapter: ${app.backend.adapter}`;
  if (!map) return;
  const { grid } = map.terrain;
  byId('subject').textContent =
    `${map.name} · ${grid.width} × ${grid.height} cells${map.lesson ? '' : ` of ${rounded.format(meanCellSizeM(grid))} m`}`;
  const turn = camera.topDown ? 'pan' : 'orbit';
  const moves =
    tool === tools.look
      ? `Drag to ${turn}${camera.topDown ? '' : ' · Shift-drag to pan'}`
      : `${tool.help} Right-drag to ${turn}`;
  byId('hint').textContent = `${moves} · scroll to zoom · ? for keys`;
  byId('strip').classList.toggle('long', tool === tools.inspect);
  byId('map').classList.toggle('brushing', tool !== tools.look);
}

export async function mountReadout(app: App): Promise<void> {
  watch(() => showSubject(app));
  const told = new Set<string>();
  watch(() => {
    if (!app.totals.latest) return;
    const { ledger, process } = app.totals.latest;
    showLedger(ledger, process);
    for (const warning of ledgerWarnings(ledger)) if (!told.has(warning) && told.add(warning)) tell(warning, 'lasting');
  });
  let samples: { process: TerrainProcess; steps: number; time: number }[] = [];
  let counted = '';
  for (let countAfter = 0; ; await sleep(REFRESH_MS)) {
    const terrain = app.map?.terrain;
    const start = performance.now();
    if (!terrain && !app.busy) byId('status').textContent = 'No map';
    if (!terrain) continue;
    const { process } = app;
    const now = { process, steps: stepsOf(process, terrain.clock), time: start };
    samples = app.runner.running
      ? [...samples.slice(-8).filter((then) => then.process === process && then.steps <= now.steps), now]
      : [];
    const rate = samples.length > 1 ? (1000 * (now.steps - samples[0].steps)) / (now.time - samples[0].time) : 0;
    const large = process.water?.windowed && !windowOf(app) && terrain.grid.width * terrain.grid.height > LARGE_CELLS;
    if (large && samples.length > 8 && rate < SLOW_RATE && !told.has(TRY_A_WINDOW) && told.add(TRY_A_WINDOW))
      tell(TRY_A_WINDOW);
    const step = process.stepName;
    const pace = app.runner.running
      ? `${rounded.format(rate)} ${step}s/s${windowOf(app) ? ' in the window' : ''}`
      : 'Paused';
    byId('status').textContent = `${pace} · ${step} ${now.steps.toLocaleString('en')}${elapsedOf(process, terrain)}`;
    const state = `${process.name} ${app.revision}`;
    if (counted === state || (app.runner.running && start < countAfter)) continue;
    counted = state;
    const begun = await app.totals.count().catch(report);
    // Counting reads every cell, so during a run on a large map it is done less often.
    const share = windowOf(app) ? COUNTING_SHARE_IN_WINDOW : COUNTING_SHARE;
    countAfter = begun && app.runner.running ? begun + (performance.now() - begun) / share : 0;
  }
}
