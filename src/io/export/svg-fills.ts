/** What colours the printed land: its biomes as flat shapes, and its relief as shade. */
import { toBase64 } from '@exodus/bytes/base64.js';
import { traceLevel } from '../../cartography/contours.ts';
import { Ground } from '../../cartography/ground.ts';
import { channelsOf, classesOf, lookupOf } from '../../climate/biomes.ts';
import type { Grid } from '../../core/grid.ts';
import { clamp, mix } from '../../core/math.ts';
import { blur } from '../../core/raster.ts';
import { joinPieces } from '../formats/pieces.ts';
import { streamPng } from '../formats/png-write.ts';
import type { MapSource } from './masks-source.ts';
import { thinned } from './mesh-texture.ts';
import { INK, type Page } from './svg-page.ts';

/** The longer sides of the relief's picture, and of the grid that biomes are traced on. */
const [RELIEF_SIDE, BIOME_SIDE] = [1600, 400];
/** A biome's colour is printed this strongly, and one with less of the land than this is left out. */
const [INK_SHARE, LEAST_SHARE] = [0.5, 0.004];
/** The steepest tenth of the land is shaded as if it had this slope. */
const SHADED_SLOPE = 0.9;

export interface Fills {
  readonly grid: Grid;
  /** The biome of each cell's climate, under water too. */
  readonly ids: Uint8Array;
  /** By id, with the share of the land that each has. */
  readonly classes: readonly { readonly name: string; readonly colour: string; readonly share: number }[];
  /** A data URL. */
  readonly relief: string;
}

export interface BiomeFill {
  readonly name: string;
  readonly colour: string;
  readonly area: string;
}

/** Shadow and light from the north-west, clear on level ground. */
async function reliefOf(ground: Ground): Promise<string> {
  const { width, height, grid } = ground;
  const times =
    SHADED_SLOPE /
    Math.max(
      ground.percentile(0.9, (x, y) => ground.slope(x, y)),
      1e-3,
    );
  const data = new Uint8Array(4 * width * height);
  for (let y = 0, first = 0; y < height; y++) {
    for (let x = 0; x < width; x++, first += 4) {
      if (!(ground.at(x, y) > ground.seaLevelM)) continue;
      const east = (times * ground.rise(x, y, 1, 0)) / grid.cellSizeM[0];
      const south = (times * ground.rise(x, y, 0, 1)) / grid.cellSizeM[1];
      const light = (0.5 * (east + south) + Math.SQRT1_2) / Math.sqrt(east * east + south * south + 1) - Math.SQRT1_2;
      data.set(
        light > 0
          ? [255, 252, 240, 4 * Math.round(90 * light)]
          : [44, 42, 64, 4 * Math.round(clamp(-44 * light, 0, 34))],
        first,
      );
    }
  }
  return `data:image/png;base64,${toBase64(await joinPieces(streamPng({ width, height, channels: 4, data })))}`;
}

export async function fillsOf(whole: MapSource): Promise<Fills> {
  const { biomes, wrap, seaLevelM = -Infinity } = whole.settings;
  const fine = await thinned({ ...whole, soil: undefined }, RELIEF_SIDE);
  const relief = await reliefOf(new Ground(fine.grid, await fine.heights(), wrap, seaLevelM));
  const coarse = await thinned(fine, BIOME_SIDE);
  const [lookup, heights] = [lookupOf(biomes), await coarse.heights()];
  const ids = Uint8Array.from(await coarse.habitats(), (habitat) => lookup[4 * (habitat & 0xffff) + 3]);
  const land = ids.filter((_, cell) => heights[cell] > seaLevelM);
  const paper = channelsOf(INK.land);
  const classes = classesOf(biomes).map(({ name, colour }, id) => {
    const channels = channelsOf(colour).map((own, channel) =>
      Math.round(mix(paper[channel], own, INK_SHARE))
        .toString(16)
        .padStart(2, '0'),
    );
    return { name, colour: `#${channels.join('')}`, share: land.filter((own) => own === id).length / land.length };
  });
  return { grid: coarse.grid, ids, classes, relief };
}

/** The commonest first. Each is where it outweighs every other, so they fit together with smooth borders. */
export function biomeFills(page: Page, { grid, ids, classes }: Fills): BiomeFill[] {
  const shown = classes
    .map((own, id) => ({ ...own, id }))
    .filter(({ share }) => share > LEAST_SHARE)
    .sort((a, b) => b.share - a.share);
  const weights = shown.map(({ id }) =>
    blur(
      { ...grid, wrap: false },
      Float32Array.from(ids, (own) => Number(own === id)),
      1,
    ),
  );
  const [east, south] = [page.grid.width / grid.width, page.grid.height / grid.height];
  return shown.map(({ name, colour }, index) => {
    // The first lies under all the others, which leaves no gap.
    const heights = weights[index].map((own, cell) =>
      index === 0
        ? 1
        : own - weights.reduce((most, other, place) => (place === index ? most : Math.max(most, other[cell])), 0),
    );
    const rings = traceLevel({ grid, heights }, 0).filter(
      ({ points, closing }) => points.length > 10 || closing.includes(true),
    );
    const areas = rings.map(
      ({ points, closing }) =>
        page.ring({ points: points.map(([x, y]) => [(x + 0.5) * east - 0.5, (y + 0.5) * south - 0.5]), closing }).area,
    );
    return { name, colour, area: areas.join('') };
  });
}
