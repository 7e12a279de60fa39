/** The layers of part of a tiled world. Each value follows from its place alone, so tiles match at their seams. */
import type { Whole } from '../../cartography/ground.ts';
import { riverCover } from '../../cartography/picture-rivers.ts';
import { COVER_SHIFT, COVERS, habitatCode } from '../../climate/habitat.ts';
import type { ClimateParameters } from '../../climate/parameters.ts';
import { baseM, latitudesOf, temperatureC } from '../../climate/temperature.ts';
import type { JobOptions } from '../../compute/scheduler.ts';
import { type Rect, wholeRect } from '../../core/grid.ts';
import { mix } from '../../core/math.ts';
import { eachCellBeside } from '../../generation/regions/beds.ts';
import { centreOn } from '../../generation/regions/lattice.ts';
import type { Pyramid } from '../../generation/regions/pyramid.ts';
import { sampleOn } from '../../generation/regions/sample.ts';
import type { MapSource, SourceSettings } from '../export/masks-source.ts';

/** What all of a world's tiles are made from. */
export interface TileGround {
  readonly pyramid: Pyramid;
  readonly parameters: ClimateParameters;
  readonly settings: SourceSettings;
  /** The world's first cell on the pyramid's lattice. */
  readonly corner: Pick<Rect, 'x' | 'y'>;
  readonly whole: Omit<Whole, 'x' | 'y'>;
  /** The code of the soil's water in each cell of the map, as in its habitats. */
  readonly waters: Uint8Array;
  /** What a square metre adds to a stream, in m/s. */
  readonly runoff: number;
}

function habitatsOf(
  { pyramid, parameters, waters }: TileGround,
  rect: Rect,
  heights: Float32Array,
  rivers: Uint8Array,
): Uint32Array {
  const { parent, lattice } = pyramid;
  const { grid, wrap, seaLevelM, layers } = parent;
  const window = { ...lattice, rect };
  const water = sampleOn({ rect: wholeRect(grid), wrap }, waters, window);
  const flooded = sampleOn(
    parent,
    layers.levels.map((levelM, cell) => Number(levelM > layers.heights[cell])),
    window,
  );
  const [latitudes, habitats] = [latitudesOf(grid, parameters), new Uint32Array(heights.length)];
  for (let y = 0, cell = 0; y < rect.height; y++) {
    const south = centreOn(lattice, 1, rect.y + y);
    const latitude = mix(latitudes[0], latitudes[1], south / grid.height);
    for (let x = 0; x < rect.width; x++, cell++) {
      const heightM = heights[cell];
      const lake = flooded[cell] > 0 && heightM < parent.lakeLevelAt(centreOn(lattice, 0, rect.x + x), south);
      const inland = lake ? COVERS.LAKE : rivers[cell] > 127 ? COVERS.RIVER : COVERS.LAND;
      const cover = Number.isNaN(heightM) ? COVERS.NOWHERE : heightM <= seaLevelM ? COVERS.OCEAN : inland;
      const warmth = habitatCode(temperatureC(latitude, heightM - baseM(parameters), parameters.warmingC), 0);
      habitats[cell] = warmth | (Math.round(water[cell]) << 8) | (cover << COVER_SHIFT);
    }
  }
  return habitats;
}

function once<T>(make: () => T): () => Promise<T> {
  let made: T | undefined;
  return async () => (made ??= make());
}

/** `rect` is on the pyramid's lattice. */
export async function sourceOfTile(
  ground: TileGround,
  rect: Rect,
  withFlow: boolean,
  job: JobOptions,
): Promise<MapSource> {
  const { pyramid, settings, corner, whole, runoff } = ground;
  const { step, phase } = pyramid.lattice;
  const { heights, flow } = await pyramid.make(rect, job, withFlow);
  const grid = { width: rect.width, height: rect.height, cellSizeM: whole.grid.cellSizeM };
  const { riverFlowM3PerS: riverFlow, riverWidthScale: widthScale } = settings;
  const rivers = once(() => {
    const threads = pyramid.streams(rect, riverFlow).map(({ points }) => ({
      points: points.map(({ x, y }) => [x / step[0] - phase[0] - 0.5 - rect.x, y / step[1] - phase[1] - 0.5 - rect.y]),
      flows: points.map(({ dischargeM3PerS }) => dischargeM3PerS),
      navigable: false,
      end: 'river' as const,
    }));
    return riverCover(grid, { threads, widthScale, riverFlow });
  });
  const habitats = once(() => rivers().then((cover) => habitatsOf(ground, rect, heights, cover)));
  return {
    grid,
    settings: { ...settings, wrap: false, whole: { ...whole, x: rect.x - corner.x, y: rect.y - corner.y } },
    heights: async () => heights,
    rivers,
    habitats: async () => habitats(),
    discharge: once(() => {
      const flows = (flow as Float32Array).map((own) => Math.min(runoff * 2 ** own, riverFlow / 2));
      for (const { points } of pyramid.streams(rect))
        eachCellBeside({ step, phase, rect }, points, 0.6, (cell) => {
          flows[cell] = Math.max(flows[cell], points[0].dischargeM3PerS);
        });
      return flows;
    }),
  };
}
