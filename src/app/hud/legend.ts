/** The key to the overlay and the water, the scale bar, and the figures of the chosen catchment. */

import type { Catchment } from '../../api/index.ts';
import type { LakeWater, TerrainProcess } from '../../api/maps.ts';
import {
  type Colour,
  codes,
  contourM,
  deepWaterM,
  type Key,
  overlayOf,
  ramp,
  scaleBar,
  showsLakes,
  ticks,
  type ViewState,
} from '../../api/view.ts';
import type { App } from '../app.ts';
import { watch } from '../observable.ts';
import { byId, make } from '../page.ts';
import { area, compact, figure, length, withUnit } from '../units.ts';

const SCALE_PIXELS = 130;
/** Inland water as the map draws it, from the shallowest to the deepest. */
const WATER = ramp([104, 172, 186, 255], [52, 124, 162, 255], [32, 92, 136, 255], [24, 72, 118, 255]);

function keyRow({ caption, codes, labels }: Key, palette: (code: number) => Colour): HTMLElement {
  if (codes.length === 0) return make('p', {}, caption);
  const bar = make('div', { className: 'bar' });
  const stop = (code: number, i: number): string =>
    `rgb(${palette(code).slice(0, 3).join(' ')}) ${(100 * i) / codes.length}% ${(100 * (i + 1)) / codes.length}%`;
  bar.style.background = `linear-gradient(to right, ${codes.map(stop).join()})`;
  const ticks = make('div', { className: 'ticks' }, ...(labels ?? []).map((label) => make('span', {}, label)));
  return make('div', { className: codes.length === 1 ? 'swatch' : 'key' }, make('p', {}, caption), bar, ticks);
}

/** `standing` is the model's water in the lake's hollow, where the picture shows that and not the lake of the yearly rain. */
function catchmentRows(
  { mouth, areaM2, dischargeM3PerS, lake }: Catchment,
  process: TerrainProcess,
  standing?: LakeWater,
): HTMLElement {
  const volume = (m3: number): string => withUnit(compact.format(m3), 'm³', process);
  const shown = standing ?? lake;
  const rows = {
    Area: area(areaM2, process),
    ...(!process.teaching && { Discharge: `${figure.format(dischargeM3PerS)} m³/s` }),
    [lake?.closed ? 'Lowest cell' : standing ? 'Spills at' : 'Outlet']: `column ${mouth[0]}, row ${mouth[1]}`,
    ...(shown && {
      [lake?.closed ? 'Closed lake' : 'Lake']: shown.areaM2 > 0 ? area(shown.areaM2, process) : 'dry now',
    }),
    ...(shown &&
      shown.areaM2 > 0 && { Level: withUnit(shown.levelM.toFixed(1), 'm', process), Volume: volume(shown.volumeM3) }),
    ...(lake && standing && { 'When full': volume(lake.volumeM3) }),
  };
  const lines = Object.entries(rows).map(([label, text]) =>
    make('tr', {}, make('th', { scope: 'row' }, label), make('td', {}, text)),
  );
  return make('table', {}, make('caption', {}, 'Catchment'), ...lines);
}

function waterKey(viewState: ViewState): Key {
  return {
    caption: viewState.process.teaching ? 'Water depth' : 'Lakes, depth in m',
    codes: codes(0, 255),
    labels: ticks([0, deepWaterM(viewState)], (tick) => tick),
  };
}

export function mountLegend(app: App): void {
  const [rows, bar] = [make('div'), make('div', { id: 'scale' })];
  const legend = byId('legend');
  legend.append(rows, bar);
  const sizes = new ResizeObserver(() => legend.classList.toggle('scrolls', legend.scrollHeight > legend.clientHeight));
  for (const element of [legend, rows]) sizes.observe(element);
  let shown = '';
  watch(() => {
    const { viewState, drainageUpdater, process } = app;
    if (!viewState) return;
    const flat = viewState.camera.projection === 'map';
    const scale = scaleBar(viewState, SCALE_PIXELS);
    Object.assign(bar, {
      hidden: !flat,
      textContent: length(scale.lengthM, process),
    }).style.width = `${scale.pixels}px`;
    const overlay = overlayOf(viewState);
    const keys = overlay.keys(overlay.span, viewState);
    const water =
      flat && !overlay.hidesWater && (viewState.overlay === 'height' || viewState.overlay === 'none')
        ? waterKey(viewState)
        : undefined;
    const contours = viewState.contours && `Contours every ${withUnit(`${contourM(viewState)}`, 'm', process)}`;
    const catchment = viewState.drainageTextures?.catchment;
    const standing = showsLakes(viewState) ? undefined : drainageUpdater.shown.lakeWater;
    const missed = app.catchmentAt && viewState.drainageTextures?.asked && !catchment;
    const state = JSON.stringify([
      viewState.overlay,
      keys,
      viewState.overlay === 'biomes' && viewState.terrain.biomes,
      water,
      contours,
      catchment,
      standing,
      missed,
      flat,
    ]);
    if (state === shown) return;
    shown = state;
    const parts = keys.map((key) => keyRow(key, (code) => overlay.palette(code, viewState)));
    if (water) parts.push(keyRow(water, (code) => WATER(code / 255)));
    if (contours) parts.push(make('p', {}, contours));
    if (catchment) parts.push(catchmentRows(catchment, process, standing));
    if (missed) parts.push(make('p', {}, 'The sea and voids have no catchment. Click on land.'));
    rows.replaceChildren(...parts);
    legend.hidden = parts.length === 0 && !flat;
  });
}
