/** The map as a drawing to work on: an Inkscape layer for each kind of thing, and a path for each thing. */

import type { NamedPlace } from '../../cartography/cartography.ts';
import { traceLevel } from '../../cartography/contours.ts';
import { Ground, reduced } from '../../cartography/ground.ts';
import type { CellPoint } from '../../core/grid.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import type { River } from '../../landforms/rivers/river-map.ts';
import type { LakeFeature } from '../formats/geojson.ts';
import { biomeFills, type Fills } from './svg-fills.ts';
import { labelsOf } from './svg-labels.ts';
import { legendOf } from './svg-legend.ts';
import { INK, LINES, layer, PAGE, PAGE_MM, Page, path, roundBelow } from './svg-page.ts';
import { escaped, hundredths } from './svg-paths.ts';

export interface SvgFeatures {
  readonly title?: string;
  /** Without it there is no sea, and no coast. */
  readonly seaLevelM?: number;
  readonly rivers?: readonly River[];
  readonly lakes?: readonly LakeFeature[];
  readonly places?: readonly NamedPlace[];
  readonly fills?: Fills;
}

/** Contours are traced on a grid of at most this side, and there are at most this many levels. */
const CONTOUR_SIDE = 640;
const MAX_CONTOURS = 20;
/** A river's stroke widens in steps of this ratio, which are too small to see. */
const WIDTH_STEP = 1.2;
const LETTERS = `font-family="Georgia, 'DejaVu Serif', serif" fill="${INK.text}"`;
const HALO = `stroke="${INK.land}" stroke-opacity="0.85" stroke-width="3" stroke-linejoin="round" paint-order="stroke"`;

interface Contours {
  readonly lines: string[];
  readonly intervalM: number;
}

function contoursOf(page: Page, map: Heightmap, seaLevelM = -Infinity): Contours {
  const { coarse, stride } = reduced(new Ground(map.grid, map.heights, false), CONTOUR_SIDE);
  const { min, max } = heightStatistics(coarse.heights);
  const lowM = Math.max(min, seaLevelM);
  if (!(max - lowM > 1e-3)) return { lines: [], intervalM: 0 };
  const intervalM = roundBelow((2.5 * (max - lowM)) / MAX_CONTOURS);
  const { width, height } = map.grid;
  const onMap = ([x, y]: CellPoint): CellPoint => [
    Math.min((x + 0.5) * stride, width) - 0.5,
    Math.min((y + 0.5) * stride, height) - 0.5,
  ];
  const lines: string[] = [];
  const first = Math.floor(lowM / intervalM) + 1;
  for (let step = first; step < first + MAX_CONTOURS && step * intervalM < max; step++) {
    const levelM = Number((step * intervalM).toPrecision(9));
    const rings = traceLevel(coarse, levelM)
      .filter(({ points, closing }) => points.length > 12 || closing.includes(true))
      .map(({ points, closing }) => page.ring({ points: points.map(onMap), closing }));
    const label = `inkscape:label="${levelM} m"`;
    lines.push(...path(rings.map(({ line }) => line).join(''), step % 5 === 0 ? `${label} stroke-width="0.8"` : label));
  }
  return { lines, intervalM };
}

/** A group for each reach. Its strokes are as wide as the river or, where that would not show, wider by discharge. */
function riversOf(page: Page, rivers: NonNullable<SvgFeatures['rivers']>): string[] {
  const most = rivers.reduce((flow, { dischargeM3PerS }) => Math.max(flow, dischargeM3PerS), 1e-18);
  return rivers.map(({ id, points, flows, dischargeM3PerS, widthM }) => {
    const steps = points.map((_, i) => {
      const flow = flows?.[i] ?? dischargeM3PerS;
      const trueWidth = widthM * page.perM * Math.sqrt(flow / dischargeM3PerS) || 0;
      const width = Math.max(trueWidth, clamp(4 * (flow / most) ** 0.36, 0.5, 4));
      return Math.round(Math.log(width) / Math.log(WIDTH_STEP));
    });
    const strokes: string[] = [];
    for (let first = 0, last = 0; last < points.length; last++) {
      const ends = last === points.length - 1 || Math.abs(points[last + 1][0] - points[last][0]) > page.grid.width / 2;
      if (!ends && steps[last] === steps[first]) continue;
      const width = `stroke-width="${hundredths(WIDTH_STEP ** steps[first])}"`;
      if (last > first) strokes.push(...path(page.line(points.slice(first, last + 1)), width));
      // A step across a wrapped seam is left out.
      first = ends ? last + 1 : last;
    }
    return `<g id="river-${id}">${strokes.join('')}</g>`;
  });
}

/** The middles of the cells' sides lie on a smoother shore than their corners do. */
function shoreOf(ring: readonly CellPoint[]): CellPoint[] {
  const middles = ring.slice(1).flatMap(([toX, toY], i): CellPoint[] => {
    const [fromX, fromY] = ring[i];
    const length = Math.hypot(toX - fromX, toY - fromY);
    const shares = length > 4 ? [2 / length, 1 - 2 / length] : [0.5];
    return shares.map((share) => [fromX + share * (toX - fromX), fromY + share * (toY - fromY)]);
  });
  return [...middles, middles[0]];
}

function lakesOf(page: Page, lakes: readonly LakeFeature[]): string[] {
  return lakes.flatMap(({ id, outline }) => {
    const rings = outline.flat().map((ring) => `${page.line(shoreOf(ring))}Z`);
    return path(rings.join(''), `id="lake-${id}"`);
  });
}

/** North is up, and the page spans the map to the outer edges of its cells, as its pictures do. */
export function writeMapSvg(map: Heightmap, features: SvgFeatures = {}): Uint8Array {
  const { title, seaLevelM, rivers = [], lakes = [], places = [], fills } = features;
  const page = new Page(map.grid);
  const drawn = (levelM: number): { area: string; line: string }[] =>
    traceLevel(map, levelM).map((ring) => page.ring(ring));
  const outline = drawn(-Infinity);
  const land = seaLevelM === undefined ? outline : drawn(seaLevelM);
  const areaOf = (rings: typeof land): string => rings.map(({ area }) => area).join('');
  const clipped = (id: string, data: string): string[] =>
    data ? [...path(data, `id="${id}"`), `<clipPath id="on-${id}"><use xlink:href="#${id}"/></clipPath>`] : [];
  const shallows = path(
    land.map(({ line }) => line).join(''),
    `${LINES} stroke="${INK.shallows}" stroke-width="14" clip-path="url(#on-chart)"`,
  );
  const coast = land.flatMap(({ line }, index) => path(line, `id="coast-${index + 1}"`));
  const contours = contoursOf(page, map, seaLevelM);
  const biomes = fills ? biomeFills(page, fills) : [];
  const legend = legendOf(page, map, { title, seaLevelM, places, biomes, intervalM: contours.intervalM });
  const { marks, labels } = labelsOf(page, places, rivers, legend.boxes);
  const relief = fills
    ? [
        `<image width="${hundredths(page.width)}" height="${hundredths(page.height)}" preserveAspectRatio="none" xlink:href="${fills.relief}"/>`,
      ]
    : [];
  const [width, height] = [page.width, page.height].map(hundredths);
  const printed = (side: number): string => `${hundredths((side * PAGE_MM) / PAGE)}mm`;
  // Contours come from a coarser grid than the coast, and could cross it.
  const onLand = 'clip-path="url(#on-ground)"';
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" ' +
      'xmlns:xlink="http://www.w3.org/1999/xlink" ' +
      `width="${printed(width)}" height="${printed(height)}" viewBox="0 0 ${width} ${height}">`,
    `<title>${escaped(title ?? 'Map')}</title>`,
    ...layer(
      'Sea',
      `fill="${INK.sea}"`,
      seaLevelM === undefined ? [] : [...clipped('chart', areaOf(outline)), ...shallows],
    ),
    ...layer('Land', `fill="${INK.land}"`, clipped('ground', areaOf(land))),
    ...layer(
      'Biomes',
      onLand,
      biomes.flatMap(({ name, colour, area }) =>
        path(area, `inkscape:label="${escaped(name)}" fill="${colour}" stroke="${colour}"`),
      ),
    ),
    ...layer('Relief', onLand, relief),
    ...layer(
      'Contours',
      `${LINES} stroke="${INK.contour}" stroke-opacity="0.6" stroke-width="0.35" ${onLand}`,
      contours.lines,
    ),
    ...layer('Rivers', `${LINES} stroke="${INK.water}"`, riversOf(page, rivers)),
    ...layer(
      'Lakes',
      `fill="${INK.sea}" fill-rule="evenodd" stroke="${INK.water}" stroke-width="0.7"`,
      lakesOf(page, lakes),
    ),
    ...layer('Coast', `${LINES} stroke="${INK.coast}" stroke-width="1.2"`, coast),
    ...layer('Sites', `fill="${INK.town}" stroke="${INK.land}" stroke-width="1.5"`, marks),
    ...layer('Labels', `${LETTERS} text-anchor="middle" ${HALO}`, labels),
    ...layer('Legend', LETTERS, legend.items),
    '</svg>\n',
  ];
  return new TextEncoder().encode(lines.join('\n'));
}
