/** The text over the map: what is open, how to move, the speed and the ledger. */
import { meanCellSizeM } from '../core/grid.ts';
import { type Ledger, ledgerWarnings } from '../map/ledger.ts';
import type { App } from './app.ts';
import { byId, make, report, sleep, tell } from './page.ts';

const REFRESH_MS = 400;

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 4 });
const brief = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

function table(caption: string, rows: Readonly<Record<string, number>>): HTMLTableElement {
  const lines = Object.entries(rows).map(([label, m3]) =>
    make('tr', {}, make('th', { scope: 'row' }, label), make('td', {}, `${compact.format(m3)} m³`)),
  );
  return make('table', {}, make('caption', {}, caption), ...lines);
}

function showLedger({ water, ground, drift }: Ledger): void {
  byId('ledger').replaceChildren(
    table('Water', {
      Rain: water.rain,
      Brushes: water.brushed,
      Evaporated: water.evaporated,
      'Left the land': water.left + water.toSea,
      'On the map': water.standing,
      Drift: drift.water,
    }),
    table('Ground', {
      'Brushes added': ground.raised,
      'Brushes took': ground.lowered,
      'In the water': ground.suspended,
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

function showSubject({ map, brushing, camera }: App): void {
  if (!map) return;
  const { grid } = map.terrain;
  byId('subject').textContent =
    `${map.name} · ${grid.width} × ${grid.height} cells of ${brief.format(meanCellSizeM(grid))} m`;
  const turn = camera.topDown ? 'pan' : 'orbit';
  const drag = brushing ? `Drag to use the brush · right-drag to ${turn}` : `Drag to ${turn}`;
  byId('hint').textContent = `${drag}${camera.topDown ? '' : ' · Shift-drag to pan'} · scroll to zoom`;
  byId('map').classList.toggle('brushing', brushing);
}

export async function keepReadout(app: App): Promise<void> {
  byId('adapter').textContent = `Adapter: ${app.backend.adapter}`;
  app.listeners.add(() => showSubject(app));
  showSubject(app);
  const told = new Set<string>();
  let samples: { steps: number; time: number }[] = [];
  let counted = -1;
  for (let countAfter = 0; ; await sleep(REFRESH_MS)) {
    const terrain = app.map?.terrain;
    const start = performance.now();
    if (!terrain) continue;
    const now = { steps: terrain.stormSteps, time: start };
    samples = app.runner.running ? [...samples.slice(-8).filter(({ steps }) => steps <= now.steps), now] : [];
    const rate = samples.length > 1 ? (1000 * (now.steps - samples[0].steps)) / (now.time - samples[0].time) : 0;
    const pace = app.runner.running ? `${brief.format(rate)} steps/s` : 'Paused';
    const elapsed = duration(now.steps * terrain.stormStepSeconds);
    byId('status').textContent = `${pace} · step ${now.steps.toLocaleString('en')} · ${elapsed} of weather`;
    if (counted === app.revision || (app.runner.running && start < countAfter)) continue;
    counted = app.revision;
    try {
      const ledger = await terrain.ledger();
      showLedger(ledger);
      for (const warning of ledgerWarnings(ledger))
        if (!told.has(warning) && told.add(warning)) tell(warning, 'lasting');
    } catch (error) {
      report(error);
    }
    // Counting reads every cell, so on a large map it is done less often.
    countAfter = start + 4 * (performance.now() - start);
  }
}
