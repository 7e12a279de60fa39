/** Opens part of a map as a map of its own, with finer ground and what it needs of its surroundings. */
import { latitudesOf } from '../climate/temperature.ts';
import { partOf } from '../compute/scheduler.ts';
import { checkArgument } from '../core/arguments.ts';
import { checkGrid, type Grid, meanCellSizeM, type Rect, type Size, wholeRect } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import { mix } from '../core/math.ts';
import { cellAtShare, type Share, type Surroundings } from '../core/surroundings.ts';
import { scaleOf } from '../domain/map-parameters.ts';
import { paintSize, paintStride } from '../domain/paint.ts';
import { crossingsIn } from '../generation/regions/crossings.ts';
import { checkZoom, type Window, windowOver } from '../generation/regions/lattice.ts';
import type { Pyramid } from '../generation/regions/pyramid.ts';
import { sampleOn } from '../generation/regions/sample.ts';
import { checkMemory } from '../generation/world/memory.ts';
import { PAINT_TOOLS } from '../landforms/brushes/stroke.ts';
import { NO_WATERWAYS } from '../landforms/rivers/waterways.ts';
import { type Box, cellsIn, gridOver, sizeOver } from './box.ts';
import type { MapWithSource } from './build.ts';
import { type DetailOptions, levelLakes, pyramidOf } from './detail.ts';
import type { RiverTracer } from './products.ts';
import type { Start } from './state.ts';
import { rescaled } from './steps/check.ts';
import { Terrain } from './terrain.ts';

const WIND_SAMPLES = 24;

export interface RegionOptions extends Partial<Size>, Omit<DetailOptions, 'boundary' | 'resample'> {
  /** @internal */
  readonly trace?: RiverTracer;
  /** @internal */
  readonly parentId?: string;
}

/** Texels of the map's paint, on so many cells over part of it. */
function paintOver(grid: Grid, wrap: boolean, texels: Float32Array, cells: Rect, size: Size): Float32Array {
  const stride = paintStride(grid);
  const box = { x: cells.x / stride, y: cells.y / stride, width: cells.width / stride, height: cells.height / stride };
  return sampleOn({ rect: wholeRect(paintSize(grid)), wrap }, texels, windowOver(box, size));
}

/** Undefined outside the cells. */
function shareIn(grid: Grid, cells: Rect, wrap: boolean, [x, y]: readonly number[]): Share | undefined {
  const east = x + 0.5 - cells.x;
  const share = [
    (wrap && east < 0 ? east + grid.width : east) / cells.width,
    (y + 0.5 - cells.y) / cells.height,
  ] as const;
  return share.every((own) => own >= 0 && own <= 1) ? share : undefined;
}

/** The water that stands in its lakes, its ice and debris, its paint and its springs. */
async function workIn(
  terrain: Terrain,
  pyramid: Pyramid,
  cells: Rect,
  window: Window,
  heights: Float32Array,
): Promise<Partial<Start>> {
  const { grid, state } = terrain;
  const [{ wrap }, { rect }] = [pyramid.parent, window];
  const layerOn = async (name: string): Promise<Float32Array> => {
    const values = Object.values<Float32Array>(await terrain.read(name as 'water'))[0].map((metres) => metres || 0);
    return sampleOn({ rect: wholeRect(grid), wrap }, values, window);
  };
  const layers: Record<string, Float32Array> = {};
  for (const name of Object.keys(state.layers)) layers[name] = await layerOn(name);
  const { water } = await terrain.read('water');
  const wet = water.some((depthM) => depthM > 0);
  const waterDepths = wet
    ? await levelLakes(pyramid, window, water, heights, new Float32Array(heights.length))
    : undefined;
  const painted = PAINT_TOOLS.map((tool) => [
    tool,
    paintOver(grid, wrap, terrain.painting.paintLayer(tool), cells, paintSize(rect)),
  ]);
  const springs = terrain.painting.springs.flatMap(({ place, cells: fed }) => {
    const share = shareIn(grid, cells, wrap, place);
    const times = (rect.width * rect.height) / (cells.width * cells.height);
    return share ? { place: cellAtShare(rect, share), cells: fed * times } : [];
  });
  const paint = { ...Object.fromEntries(painted), springs };
  return { waterDepths, paint, ...(Object.keys(layers).length > 0 && { layers }) };
}

/** Finds all that can be wrong with a region before any work is done. */
export function planRegion(
  map: Grid,
  wrap: boolean,
  box: Box,
  size: Partial<Size>,
): { cells: Rect; window: Window; grid: Grid } {
  const cells = cellsIn(map, box, wrap);
  const grid = gridOver(map, cells, sizeOver(map, cells, size));
  checkGrid(grid);
  const window = windowOver(cells, { width: grid.width, height: grid.height });
  checkZoom(map, window);
  return { cells, window, grid };
}

/** The parent stays as it is. Regions of it agree wherever their cells do. */
export async function openRegion(parent: MapWithSource, box: Box, options: RegionOptions = {}): Promise<MapWithSource> {
  checkArgument(
    parent?.terrain instanceof Terrain,
    'openRegion',
    'a map as { name, terrain, source }, such as build gives',
  );
  const { terrain, name } = parent;
  const { grid, parameters, biomes, waterways } = terrain;
  const wrap = parameters.edges === 'wrapped';
  const { cells, window, grid: bare } = planRegion(grid, wrap, box, options);
  const size = { width: bare.width, height: bare.height };
  await checkMemory(terrain.state.backend, size);
  const { sites } = await terrain.products.riverMap({}, { signal: options.signal, trace: options.trace });
  let winds: Float32Array | undefined;
  const pyramid = await pyramidOf(terrain, window, options, ({ setting }) => {
    winds = setting.winds;
  });
  const { heights } = await pyramid.make(window.rect, partOf(options, 0.1, 0.9));

  const round = wrap && cells.width > grid.width - 0.01;
  const samples = winds && paintOver(grid, wrap, winds, cells, { width: WIND_SAMPLES, height: WIND_SAMPLES });
  const surroundings: Surroundings = {
    trail: [...(grid.surroundings?.trail ?? []), { name, id: options.parentId }],
    ...(round ? { inflows: [], rims: [] } : crossingsIn(pyramid, window.rect, heights)),
    ...(samples && {
      winds: { turnDeg: parameters.windTurnDeg, values: Array.from(samples, (own) => Number(own.toFixed(4))) },
    }),
    sites: sites.flatMap(({ place, kind }) => {
      const at = shareIn(grid, cells, wrap, place);
      return at ? { at, kind } : [];
    }),
    worldScale: grid.surroundings?.worldScale ?? { extentM: terrain.scale.extentM, reliefM: terrain.scale.reliefM },
    parentCellM: meanCellSizeM(grid),
    channelHeadM2: pyramid.character.channelHeadM2,
  };
  // Rivers are drawn wider only so that they show from afar.
  const riverWidthScale = Math.max(
    Math.min(parameters.riverWidthScale, 1),
    (parameters.riverWidthScale * cells.width) / grid.width,
  );
  const style = waterways.style && { ...waterways.style, riverWidthScale };
  const source = { grid: { ...bare, surroundings }, heights, waterways: { ...NO_WATERWAYS, style } };
  const scale = scaleOf(source.grid, heightStatistics(heights), parameters);
  const latitudeDeg = mix(...latitudesOf(grid, parameters), (cells.y + cells.height / 2) / grid.height);
  const own = await Terrain.create(terrain.state.backend, source, {
    sliceMs: options.sliceMs,
    undoBytes: terrain.undoBytes,
    start: { ...source, ...(await workIn(terrain, pyramid, cells, window, heights)) },
    biomes,
    cartography: terrain.cartography,
    scale,
    parameters: {
      ...rescaled(parameters, terrain.scale, scale),
      latitudeDeg,
      riverWidthScale,
      edges: round ? 'wrapped' : 'open',
    },
  });
  options.onProgress?.(1);
  const km = Number(((size.width * bare.cellSizeM[0]) / 1000).toPrecision(2));
  return { name: `${surroundings.trail[0].name}, region of ${km.toLocaleString('en')} km`, terrain: own, source };
}
