/**
 * What may be shown on the ground. Each overlay turns a cell into a code from 0 to 255, in `shaders/render/overlay.wgsl`
 * and in `overlayCodes`, and its palette turns the code into a colour. The legend uses the same palette.
 */

import { channelsOf, classesOf } from '../climate/biomes.ts';
import { COVERS } from '../climate/habitat.ts';
import { cellAreaM2 } from '../core/grid.ts';
import { PAINT_LANES } from '../domain/paint.ts';
import { metresPerSecond } from '../drainage/parameters.ts';
import { PLATE_CODES } from '../generation/world/plate-raster.ts';
import { PAINT_RANGES } from '../landforms/brushes/painting.ts';
import type { PaintTool } from '../landforms/brushes/stroke.ts';
import { type Colour, codes, type Overlay, PAPER, ramp, SOURCES, ticks } from './overlay.ts';
import type { SceneState } from './scene.ts';
import { STATE_OVERLAYS } from './state-overlays.ts';

/** Soft colours that are far apart for neighbouring codes. */
function distinct(code: number, alpha: number): Colour {
  const [hue, light] = [code * 0.618 * 2 * Math.PI, 150 + 22 * (code % 3)];
  const channel = (third: number): number => light + 58 * Math.cos(hue - (third * 2 * Math.PI) / 3);
  return [channel(0), channel(1), channel(2), alpha];
}

function painted(
  name: Exclude<PaintTool, 'mask'>,
  shades: (share: number) => Colour,
  key: (viewState: SceneState) => [string, (tick: number) => number],
): Overlay {
  return {
    source: SOURCES.PAINTED,
    lane: PAINT_LANES[name === 'rainfall' ? 'yearlyRain' : name],
    range: () => PAINT_RANGES[name],
    palette: (code) => shades(code / 255),
    keys(range, viewState) {
      const [caption, value] = key(viewState);
      return [{ caption, codes: codes(0, 255), labels: ticks(range, value) }];
    },
  };
}

const FLOW = ramp(
  [10, 14, 34, 255],
  [22, 44, 104, 255],
  [34, 132, 196, 255],
  [130, 226, 240, 255],
  [255, 255, 255, 255],
);
const OPEN_LAKE = ramp([140, 204, 236, 255], [40, 116, 200, 255], [14, 40, 116, 255]);
const CLOSED_LAKE = ramp([244, 184, 212, 255], [200, 84, 156, 255], [104, 24, 104, 255]);
const WARMTH = ramp(
  [110, 50, 130, 255],
  [170, 150, 215, 255],
  [226, 236, 240, 255],
  [170, 208, 130, 255],
  [244, 184, 80, 255],
  [196, 50, 40, 255],
);
const PLATE_MARKS: Readonly<Record<number, Colour>> = {
  [PLATE_CODES.convergent]: [224, 44, 36, 255],
  [PLATE_CODES.divergent]: [20, 70, 200, 255],
  [PLATE_CODES.transform]: [60, 60, 60, 255],
  [PLATE_CODES.arrow]: [255, 255, 255, 255],
};
/** Codes from here up are closed lakes. */
export const CLOSED_LAKE_CODE = 128;

export const OVERLAYS = {
  none: { source: SOURCES.NOTHING, palette: () => [0, 0, 0, 0], keys: () => [] },
  ...STATE_OVERLAYS,
  drainage: {
    source: SOURCES.FLOW,
    hidesWater: true,
    // In doublings of 1 m³/s: from the rain on one cell to that on a tenth of the map.
    range({ terrain: { grid, parameters } }) {
      const low = Math.log2(metresPerSecond(parameters.rainMmPerYear || 1) * cellAreaM2(grid));
      return [low, low + Math.log2(0.1 * grid.width * grid.height)];
    },
    palette: (code) => FLOW(code / 255),
    keys: (range) => [{ caption: 'Discharge, m³/s', codes: codes(0, 255), labels: ticks(range, (tick) => 2 ** tick) }],
  },
  basins: {
    source: SOURCES.BASIN,
    palette: (code) => distinct(code, 255),
    keys: () => [{ caption: 'Land of one colour drains to one outlet', codes: codes(1, 12, 12) }],
  },
  lakes: {
    source: SOURCES.LAKE,
    hidesWater: true,
    // The square root of the depth in metres.
    range: ({ heights }) => [0, Math.sqrt(Number((0.05 * (heights.max - heights.min) || 1).toPrecision(1)))],
    palette: (code) =>
      code === 0 ? PAPER : (code < CLOSED_LAKE_CODE ? OPEN_LAKE : CLOSED_LAKE)((code % CLOSED_LAKE_CODE) / 127),
    keys(range) {
      const labels = ticks(range, (tick) => tick ** 2);
      return [
        { caption: 'Lake with an outlet, depth in m', codes: codes(1, 127), labels },
        { caption: 'Closed lake, depth in m', codes: codes(129, 255), labels },
      ];
    },
  },
  plates: {
    source: SOURCES.PLATE,
    palette: (code) => PLATE_MARKS[code] ?? distinct(code, 200),
    keys: (_, { plates }) =>
      plates
        ? Object.entries({
            closing: 'Plates that close',
            parting: 'Plates that part',
            sliding: 'Plates that slide',
            arrow: 'Motion',
          }).map(([name, caption]) => ({ caption, codes: [PLATE_CODES[name as keyof typeof PLATE_CODES]] }))
        : [{ caption: 'Only a generated map has plates.', codes: [] }],
  },
  temperature: {
    source: SOURCES.WARMTH,
    range: () => [-20, 30],
    palette: (code) => WARMTH(code / 255),
    keys: (range) => [{ caption: 'Yearly mean, °C', codes: codes(0, 255), labels: ticks(range, (tick) => tick) }],
  },
  biomes: {
    source: SOURCES.BIOME,
    palette: (code, { terrain }) => [...channelsOf(classesOf(terrain.biomes)[code]?.colour ?? '#000000'), 255],
    keys: (_, { terrain }) =>
      classesOf(terrain.biomes)
        .map(({ name }, id) => ({ caption: name, codes: [id] }))
        .slice(COVERS.LAKE),
  },
  mask: {
    source: SOURCES.PROTECTED,
    palette: (code) => [226, 60, 150, 0.75 * code],
    keys: () => [{ caption: 'Protected ground', codes: [255] }],
  },
  uplift: painted(
    'uplift',
    ramp([52, 96, 180, 255], PAPER, [240, 170, 84, 255], [206, 76, 44, 255], [110, 20, 44, 255]),
    ({ terrain }) => ['Uplift, mm/yr', (share) => share * terrain.parameters.upliftMmPerYear],
  ),
  hardness: painted('hardness', ramp([224, 150, 50, 255], PAPER, [92, 66, 150, 255]), () => [
    'Painted hardness, ×',
    (doublings) => 2 ** doublings,
  ]),
  rainfall: painted(
    'rainfall',
    // No blue, which is the sea's.
    ramp([200, 150, 84, 255], PAPER, [140, 200, 130, 255], [52, 150, 70, 255], [14, 84, 26, 255]),
    ({ terrain }) => [
      terrain.parameters.climate ? 'Rain, mm/yr' : 'Rain with no winds, mm/yr',
      (share) => share * terrain.parameters.rainMmPerYear,
    ],
  ),
} as const satisfies Record<string, Overlay>;

export type OverlayName = keyof typeof OVERLAYS;
type Overlaid = SceneState & { readonly overlay: OverlayName };

export function overlayOf(viewState: Overlaid): Overlay & { readonly span: readonly [number, number] } {
  const overlay: Overlay = OVERLAYS[viewState.overlay];
  const missing =
    (overlay.source === SOURCES.PLATE && !viewState.plates) ||
    (needsDrainage(viewState.overlay) && !viewState.drainageTextures);
  return { ...overlay, source: missing ? SOURCES.NOTHING : overlay.source, span: overlay.range?.(viewState) ?? [0, 1] };
}

/** Whether the drainage's lakes are drawn, beside the water of the model. */
export function showsLakes(viewState: Overlaid): boolean {
  return (viewState.rivers && !overlayOf(viewState).hidesWater) || viewState.overlay === 'lakes';
}

export function needsDrainage(name: OverlayName): boolean {
  const { source } = OVERLAYS[name];
  return source === SOURCES.FLOW || source === SOURCES.BASIN || source === SOURCES.LAKE || source === SOURCES.BIOME;
}

/** Such an overlay can be drawn on the ground as it was opened too. */
export function needsOnlyHeights(name: OverlayName): boolean {
  return name === 'height' || name === 'slope';
}
