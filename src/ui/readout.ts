/** The text over the map: what is open, how to move, the speed and the ledger. */
import { meanCellSizeM } from '../core/grid.ts';
import { type Ledger, ledgerWarnings } from '../map/ledger.ts';
import type { App, Model } from './app.ts';
import { byId, make, report, sleep, tell } from './page.ts';

const REFRESH_MS = 400;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
const spelt = new Intl.NumberFormat('en', { notation: 'compact', compactDisplay: 'long', maximumSignificantDigits: 3 });
const brief = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

function table(caption: string, rows: Readonly<Record<string, number>>): HTMLTableElement {
  const lines = Object.entries(rows).map(([label, m3]) =>
    make('tr', {}, make('th', { scope: 'row' }, label), make('td', {}, `${compact.format(m3)} m³`)),
  );
  return make('table', {}, make('caption', {}, caption), ...lines);
}

function showLedger({ water, ground, drift }: Ledger, model: Model): void {
  const moved: Record<string, number> =
    model === 'ages' ? { Uplifted: ground.uplifted } : { 'In the water': ground.suspended };
  byId('ledger').replaceChildren(
    model === 'ages'
      ? table('Rivers', { Cut: ground.incised, 'Laid down': ground.deposited })
      : table('Water', {
          Rain: water.rain,
          Poured: water.brushed + water.flooded,
          Evaporated: water.evaporated,
          'Left the land': water.left + water.toSea,
          'On the map': water.standing,
          Drift: drift.water,
        }),
    table('Ground', {
      'Tools added': ground.raised + ground.built,
      'Tools took': ground.lowered + ground.carved,
      ...moved,
      'Left the map': ground.left,
      'Net change': ground.standing - ground.initial,
      Drift: drift.ground,
    }),
  );
}

function duration(seconds: number): string {
  if (seconds < 120) return `${brief.format(seconds)} s`;
  return seconds < 7200 ? `${brief.format(seconds / 60)} min` : `${brief.format(seconds / 3600)} h`;
}

function showSubject(app: App): void {
  const { pointer, camera } = app;
  const map = app.preview ?? app.map;
  if (!map) return;
  const { grid } = map.terrain;
  byId('subject').textContent =
    `${map.name} · ${grid.width} × ${grid.height} cells of ${brief.format(meanCellSizeM(grid))} m`;
  const turn = camera.topDown ? 'pan' : 'orbit';
  const drag = {
    look: `Drag to ${turn}`,
    brush: `Drag to use the brush · right-drag to ${turn}`,
    catchment: `Click for a catchment · drag to ${turn}`,
    river: `Click a bay, draw a river or drag a handle · right-drag to ${turn}`,
  }[pointer];
  byId('hint').textContent = `${drag}${camera.topDown ? '' : ' · Shift-drag to pan'} · scroll to zoom`;
  byId('map').classList.toggle('brushing', pointer !== 'look');
}

export async function keepReadout(app: App): Promise<void> {
  byId('adapter').textContent = `Adapter: ${app.backend.adapter}`;
  app.listeners.add(() => showSubject(app));
  showSubject(app);
  const told = new Set<string>();
  let samples: { model: Model; steps: number; time: number }[] = [];
  let counted = '';
  for (let countAfter = 0; ; await sleep(REFRESH_MS)) {
    const terrain = app.map?.terrain;
    const start = performance.now();
    if (!terrain) continue;
    const { model } = app;
    const now = { model, steps: model === 'ages' ? terrain.agesSteps : terrain.stormSteps, time: start };
    samples = app.runner.running
      ? [...samples.slice(-8).filter((then) => then.model === model && then.steps <= now.steps), now]
      : [];
    const rate = samples.length > 1 ? (1000 * (now.steps - samples[0].steps)) / (now.time - samples[0].time) : 0;
    const pace = app.runner.running ? `${brief.format(rate)} steps/s` : 'Paused';
    const elapsed =
      model === 'ages'
        ? `${spelt.format(terrain.agesYears)} years`
        : `${duration(now.steps * terrain.stormStepSeconds)} of weather`;
    byId('status').textContent = `${pace} · step ${now.steps.toLocaleString('en')} · ${elapsed}`;
    const state = `${model} ${app.revision}`;
    if (counted === state || (app.runner.running && start < countAfter)) continue;
    counted = state;
    try {
      const ledger = await terrain.ledger();
      showLedger(ledger, model);
      for (const warning of ledgerWarnings(ledger))
        if (!told.has(warning) && told.add(warning)) tell(warning, 'lasting');
    } catch (error) {
      report(error);
    }
    // Counting reads every cell, so on a large map it is done less often.
    countAfter = start + 4 * (performance.now() - start);
  }
}
