/** The key to the overlay, and the figures of the chosen catchment. */
import type { Catchment } from '../drainage/catchment.ts';
import { type Colour, type Key, overlayOf } from '../view/overlays.ts';
import type { App } from './app.ts';
import { byId, make } from './page.ts';

const figure = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

function area(m2: number): string {
  return m2 < 1e5 ? `${figure.format(m2)} m²` : `${figure.format(m2 / 1e6)} km²`;
}

function keyRow({ caption, codes, labels }: Key, palette: (code: number) => Colour): HTMLElement {
  if (codes.length === 0) return make('p', {}, caption);
  const bar = make('div', { className: 'bar' });
  const stop = (code: number, i: number): string =>
    `rgb(${palette(code).slice(0, 3).join(' ')}) ${(100 * i) / codes.length}% ${(100 * (i + 1)) / codes.length}%`;
  bar.style.background = `linear-gradient(to right, ${codes.map(stop).join()})`;
  const ticks = make('div', { className: 'ticks' }, ...(labels ?? []).map((label) => make('span', {}, label)));
  return make('div', { className: codes.length === 1 ? 'swatch' : 'key' }, make('p', {}, caption), bar, ticks);
}

function catchmentRows({ mouth, areaM2, dischargeM3PerS, lake }: Catchment): HTMLElement {
  const rows = {
    Area: area(areaM2),
    Discharge: `${figure.format(dischargeM3PerS)} m³/s`,
    [lake?.closed ? 'Lowest cell' : 'Outlet']: `column ${mouth[0]}, row ${mouth[1]}`,
    ...(lake && {
      [lake.closed ? 'Closed lake' : 'Lake']: area(lake.areaM2),
      Level: `${lake.levelM.toFixed(1)} m`,
      Volume: `${compact.format(lake.volumeM3)} m³`,
    }),
  };
  const lines = Object.entries(rows).map(([label, text]) =>
    make('tr', {}, make('th', { scope: 'row' }, label), make('td', {}, text)),
  );
  return make('table', {}, make('caption', {}, 'Catchment'), ...lines);
}

export function keepLegend(app: App): void {
  let shown = '';
  app.listeners.add(() => {
    const { sight, follower } = app;
    if (!sight) return;
    const overlay = overlayOf(sight);
    const keys = overlay.keys(overlay.span, sight);
    const catchment = sight.chart?.catchment;
    const missed = follower.chosen && sight.chart?.asked && !catchment;
    const state = JSON.stringify([
      sight.overlay,
      keys,
      sight.overlay === 'biomes' && sight.terrain.biomes,
      catchment,
      missed,
    ]);
    if (state === shown) return;
    shown = state;
    const parts = keys.map((key) => keyRow(key, (code) => overlay.palette(code, sight)));
    if (catchment) parts.push(catchmentRows(catchment));
    if (missed) parts.push(make('p', {}, 'The sea and voids have no catchment. Click on land.'));
    byId('legend').replaceChildren(...parts);
    byId('legend').hidden = parts.length === 0;
  });
}
