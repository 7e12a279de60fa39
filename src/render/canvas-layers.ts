/** The overlays and rivers of the 2D canvas: what `shaders/render/overlay.wgsl` and `rivers.wgsl` draw with WebGPU. */

import { leastHalfWidthPixels } from '../cartography/picture-rivers.ts';
import { lookupOf } from '../climate/biomes.ts';
import { habitatUniforms } from '../climate/coefficients.ts';
import { COVERS, habitatCode, habitatOf } from '../climate/habitat.ts';
import { temperatureC } from '../climate/temperature.ts';
import { meanCellSizeM } from '../core/grid.ts';
import { clamp, mix } from '../core/math.ts';
import { PAINT_LANES, paintSampler } from '../domain/paint.ts';
import { riverDischarge, shoalM } from '../drainage/parameters.ts';
import { POOL, SUBMERGED } from '../drainage/routes.ts';
import { BASIN_SHIFT, CHOSEN, flowOf } from '../drainage/textures.ts';
import { WET_CELLS } from '../engine/lake-water.ts';
import { speedScale } from '../engine/probe.ts';
import { distance } from '../landforms/rivers/line.ts';
import { riverWidthM } from '../landforms/rivers/parameters.ts';
import type { RiverLine } from '../landforms/rivers/river-map.ts';
import { type Faces, travelM } from '../processes/storm/speed.ts';
import { bandM } from './intervals.ts';
import { SOURCES } from './overlay.ts';
import { CLOSED_LAKE_CODE, overlayOf } from './overlays.ts';
import type { ViewState } from './view.ts';

export interface HostLayers extends Faces {
  readonly height: Float32Array;
  readonly water: Float32Array;
  readonly sediment: Float32Array;
  readonly mask: Float32Array;
  readonly paint: Float32Array;
  readonly habitats: Uint32Array;
  /** The drainage's. */
  readonly marks?: Uint32Array;
  readonly depths?: Float32Array;
}

/** As the pass `climate/find-habitats` gives them, but with no cover. */
export function habitatsOf(
  { terrain }: ViewState,
  paint: Float32Array,
  height: Float32Array,
  depths?: Float32Array,
): Uint32Array {
  const { grid } = terrain;
  const { latitudes, baseM, warmingC, rainMm } = habitatUniforms(grid, terrain.scale, terrain.parameters);
  const rainAt = paintSampler(paint, grid, PAINT_LANES.yearlyRain);
  return Uint32Array.from(height, (heightM, index) => {
    const [x, y] = [index % grid.width, Math.floor(index / grid.width)];
    const temperature = temperatureC(
      mix(latitudes[0], latitudes[1], (y + 0.5) / grid.height),
      heightM - baseM,
      warmingC,
    );
    return habitatCode(temperature, rainMm * rainAt(x, y) + Math.max(-(depths?.[index] ?? 0), 0));
  });
}

/** A cell's code, or undefined where the overlay has nothing to show. */
export function overlayCodes(viewState: ViewState, layers: HostLayers): (index: number) => number | undefined {
  const { paint, mask, habitats, marks, depths, height, water, sediment } = layers;
  const { grid, biomes, scale, parameters } = viewState.terrain;
  const { plates } = viewState;
  const { source, lane = 0, span } = overlayOf(viewState);
  const code = (value: number, most: number): number =>
    Math.floor(most * clamp((value - span[0]) / (span[1] - span[0]), 0, 1));
  const paintAt = paintSampler(paint, grid, lane);
  const maskAt = paintSampler(mask, grid, 0, 1);
  const band = bandM(viewState);
  const rise = (index: number, step: number, at: number, cells: number): number =>
    (height[at < cells - 1 ? index + step : index] - height[at > 0 ? index - step : index]) / 2 || 0;
  return (index) => {
    const [x, y] = [index % grid.width, Math.floor(index / grid.width)];
    if (parameters.sea && height[index] <= parameters.seaLevelM && source !== SOURCES.PLATE) return undefined;
    if (source === SOURCES.HEIGHT) {
      return water[index] > WET_CELLS * grid.cellSizeM[0]
        ? undefined
        : code((Math.floor(height[index] / band) + 0.5) * band, 255);
    }
    if (source === SOURCES.SLOPE) {
      const [east, south] = [rise(index, 1, x, grid.width), rise(index, grid.width, y, grid.height)];
      return code((Math.atan(Math.hypot(east / grid.cellSizeM[0], south / grid.cellSizeM[1])) * 180) / Math.PI, 255);
    }
    if (source === SOURCES.DEPTH) return code(Math.log2(water[index]), 255);
    if (source === SOURCES.LOAD) return code(Math.log2(sediment[index]), 255);
    if (source === SOURCES.SPEED) {
      return water[index] > 0
        ? code(Math.log2(travelM(layers, grid, x, y) * speedScale(viewState.terrain.state, viewState.process)), 255)
        : 0;
    }
    if (source === SOURCES.CHANGE) {
      const gainM = height[index] - viewState.opened[index] || 0;
      return code(Math.sign(gainM) * Math.sqrt(Math.abs(gainM)), 255);
    }
    if (source === SOURCES.PROTECTED) return code(maskAt(x, y), 255);
    if (source === SOURCES.PAINTED) return code(paintAt(x, y), 255);
    if (source === SOURCES.WARMTH) return code(habitatOf(habitats[index]).temperatureC, 255);
    if (source === SOURCES.PLATE && plates) {
      return plates.codes[
        Math.floor(((y + 0.5) * plates.height) / grid.height) * plates.width +
          Math.floor(((x + 0.5) * plates.width) / grid.width)
      ];
    }
    if (!marks || !depths || source === SOURCES.NOTHING) return undefined;
    const mark = marks[index];
    if (source === SOURCES.FLOW) return code(Math.log2(flowOf(mark)), 255);
    if (source === SOURCES.BASIN) return mark >>> BASIN_SHIFT;
    if (source === SOURCES.BIOME) {
      if (depths[index] > shoalM(scale.reliefM)) return COVERS.LAKE;
      return flowOf(mark) >= riverDischarge(parameters) ? COVERS.RIVER : lookupOf(biomes)[4 * habitats[index] + 3];
    }
    return mark & SUBMERGED
      ? 1 + code(Math.sqrt(Math.max(depths[index], 0)), 126) + (mark & POOL ? CLOSED_LAKE_CODE : 0)
      : 0;
  };
}

export function tint(pixels: Uint8ClampedArray, viewState: ViewState, layers: HostLayers): void {
  const codeAt = overlayCodes(viewState, layers);
  const { palette } = overlayOf(viewState);
  for (let index = 0; index < pixels.length / 4; index++) {
    const code = pixels[4 * index + 3] > 0 ? codeAt(index) : undefined;
    const colour = code === undefined ? undefined : palette(code, viewState);
    const shade = 0.6 + pixels[4 * index + 1] / 400;
    const dimmed = viewState.drainageTextures?.catchment && layers.marks && !(layers.marks[index] & CHOSEN) ? 0.6 : 1;
    for (let channel = 0; channel < 3; channel++) {
      const own = pixels[4 * index + channel];
      pixels[4 * index + channel] = dimmed * (colour ? mix(own, shade * colour[channel], colour[3] / 255) : own);
    }
  }
}

/** The context's unit must be a cell, with the origin at the centre of the first. */
export function strokeRivers(context: CanvasRenderingContext2D, { terrain, camera, riverMap, sites }: ViewState): void {
  if (!riverMap) return;
  const { threads, widthScale, riverFlow } = riverMap.strokes;
  const pixel = 1 / camera.pixelsPerUnit;
  const stroke = ({ points }: RiverLine, strokeStyle: string, lineWidth: number, dashes: number[]): void => {
    Object.assign(context, { strokeStyle, lineWidth, lineCap: 'round', lineJoin: 'round' }).setLineDash(dashes);
    context.beginPath();
    for (const [i, point] of points.entries()) {
      const joined = i > 0 && distance(point, points[i - 1]) < terrain.grid.width / 2;
      context[joined ? 'lineTo' : 'moveTo'](point[0], point[1]);
    }
    context.stroke();
  };
  for (const thread of threads) {
    const flow = thread.flows[thread.flows.length >> 1];
    const width = riverWidthM(flow, widthScale) / meanCellSizeM(terrain.grid);
    stroke(thread, '#3e84aa', Math.max(width, 3 * leastHalfWidthPixels(flow, riverFlow) * pixel), []);
    if (sites && thread.navigable) stroke(thread, '#fffae6', 1.5 * pixel, [4 * pixel, 5 * pixel]);
  }
}
