/** The map as a drawing to work on: an Inkscape layer for each kind of thing, and a path for each thing. */

import { type Ring, traceLevel } from '../../cartography/contours.ts';
import { Ground, reduced } from '../../cartography/ground.ts';
import { type CellPoint, type Grid, meanCellSizeM } from '../../core/grid.ts';
import { type Heightmap, heightStatistics } from '../../core/heightmap.ts';
import { clamp } from '../../core/math.ts';
import { simplifyLine } from '../../landforms/rivers/line.ts';
import type { LakeFeature, RiverFeature, SiteFeature } from '../formats/geojson.ts';
import { curvedPath, escaped, hundredths, moveTo, type PagePoint, straightPath } from './svg-paths.ts';

export interface SvgFeatures {
  readonly title?: string;
  /** Without it there is no sea, and no coast. */
  readonly seaLevelM?: number;
  /** One with the discharge at each point widens along its length. */
  readonly rivers?: readonly (RiverFeature & { readonly flows?: readonly number[] })[];
  readonly lakes?: readonly LakeFeature[];
  /** One with no name is labelled with its kind and rank. */
  readonly sites?: readonly (SiteFeature & { readonly name?: string })[];
}

/** The page's longer side, in its own units and in print. */
const PAGE = 1600;
const PAGE_MM = 400;
/** A line strays at most this far for the sake of fewer nodes: a twentieth of a millimetre. */
const TOLERANCE = 0.2;
/** Contours are traced on a grid of at most this side, and there are at most this many levels. */
const CONTOUR_SIDE = 640;
const MAX_CONTOURS = 20;
/** A river's stroke widens in steps of this ratio, which are too small to see. */
const WIDTH_STEP = 1.2;
const INK = {
  sea: '#b7d6e6',
  shallows: '#d2e7f0',
  land: '#f1f0dc',
  relief: '#b08a55',
  contour: '#a98a5c',
  water: '#3f82b0',
  coast: '#2f5f80',
  text: '#33291f',
};
const LINES = 'fill="none" stroke-linecap="round" stroke-linejoin="round"';
const LETTERS = `font-family="Georgia, 'DejaVu Serif', serif" fill="${INK.text}"`;
const HALO = `stroke="${INK.land}" stroke-width="3" stroke-linejoin="round" paint-order="stroke"`;

class Page {
  readonly width: number;
  readonly height: number;
  readonly perM: number;
  /** The side of a cell. */
  readonly cell: number;

  constructor(readonly grid: Grid) {
    const [eastM, southM] = [grid.width * grid.cellSizeM[0], grid.height * grid.cellSizeM[1]];
    this.perM = PAGE / Math.max(eastM, southM);
    this.width = eastM * this.perM;
    this.height = southM * this.perM;
    this.cell = meanCellSizeM(grid) * this.perM;
  }

  spot([x, y]: readonly number[]): PagePoint {
    return [((x + 0.5) * this.width) / this.grid.width, ((y + 0.5) * this.height) / this.grid.height];
  }

  curve(points: readonly (readonly number[])[]): string {
    const spots = points.map((point) => this.spot(point));
    const few = simplifyLine(spots, TOLERANCE);
    return curvedPath(few.length < 4 && spots.length < 12 ? spots : few, Math.max(this.cell, 2));
  }

  line(points: readonly (readonly number[])[]): string {
    return moveTo(this.spot(points[0])) + this.curve(points);
  }

  /** Path data for all that a ring encloses, and for the line without the sides that only close it. */
  ring({ points, closing }: Ring): { area: string; line: string } {
    let [area, line] = [moveTo(this.spot(points[0])), ''];
    for (let first = 0, last = 1; last <= closing.length; last++) {
      if (closing[last] === closing[first]) continue;
      const run = points.slice(first, last + 1);
      const spots = run.map((point) => this.spot(point));
      const path = closing[first] ? straightPath(simplifyLine(spots, TOLERANCE).slice(1)) : this.curve(run);
      area += path;
      if (!closing[first]) line += moveTo(spots[0]) + path;
      first = last;
    }
    return { area: `${area}Z`, line: closing.includes(true) ? line : `${line}Z` };
  }
}

function layer(label: string, style: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const id = label.toLowerCase();
  return [`<g id="${id}" inkscape:groupmode="layer" inkscape:label="${label}" ${style}>`, ...items, '</g>'];
}

function path(data: string, attributes: string): string[] {
  return data ? [`<path ${attributes} d="${data}"/>`] : [];
}

/** The largest of 1, 2, 5, 10, 20… that is at most `value`. */
function roundBelow(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((power * ([5, 2].find((step) => step * power <= value) ?? 1)).toPrecision(1));
}

interface Contours {
  readonly lines: string[];
  /** The ground above each, to be tinted. */
  readonly areas: string[];
  readonly intervalM: number;
}

function contoursOf(page: Page, map: Heightmap, seaLevelM = -Infinity): Contours {
  const { coarse, stride } = reduced(new Ground(map.grid, map.heights, false), CONTOUR_SIDE);
  const { min, max } = heightStatistics(coarse.heights);
  const lowM = Math.max(min, seaLevelM);
  if (!(max - lowM > 1e-3)) return { lines: [], areas: [], intervalM: 0 };
  const intervalM = roundBelow((2.5 * (max - lowM)) / MAX_CONTOURS);
  const { width, height } = map.grid;
  const onMap = ([x, y]: CellPoint): CellPoint => [
    Math.min((x + 0.5) * stride, width) - 0.5,
    Math.min((y + 0.5) * stride, height) - 0.5,
  ];
  const [lines, areas]: string[][] = [[], []];
  const first = Math.floor(lowM / intervalM) + 1;
  for (let step = first; step < first + MAX_CONTOURS && step * intervalM < max; step++) {
    const levelM = Number((step * intervalM).toPrecision(9));
    const rings = traceLevel(coarse, levelM)
      .filter(({ points, closing }) => points.length > 12 || closing.includes(true))
      .map(({ points, closing }) => page.ring({ points: points.map(onMap), closing }));
    const label = `inkscape:label="${levelM} m"`;
    lines.push(...path(rings.map(({ line }) => line).join(''), step % 5 === 0 ? `${label} stroke-width="0.8"` : label));
    areas.push(...path(rings.map(({ area }) => area).join(''), label));
  }
  return { lines, areas, intervalM };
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

function sitesOf(page: Page, sites: NonNullable<SvgFeatures['sites']>): { marks: string[]; labels: string[] } {
  const [marks, labels]: string[][] = [[], []];
  for (const { rank, place, kind, score, reasons, name } of sites) {
    const [x, y] = page.spot(place).map(hundredths);
    const radius = hundredths(3 + 3 * score);
    const about = escaped([kind, ...reasons].join(', '));
    marks.push(`<circle id="site-${rank}" cx="${x}" cy="${y}" r="${radius}"><title>${about}</title></circle>`);
    const text = name ?? `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${rank}`;
    const left = x > 0.88 * page.width;
    const at = `x="${hundredths(x + (left ? -1 : 1) * (radius + 4))}" y="${hundredths(clamp(y + 5, 16, page.height - 6))}"`;
    labels.push(`<text ${at}${left ? ' text-anchor="end"' : ''}>${escaped(text)}</text>`);
  }
  return { marks, labels };
}

function legendOf(page: Page, title: string | undefined, intervalM: number): string[] {
  const barM = roundBelow(page.width / 6 / page.perM);
  const [length, bottom] = [hundredths(barM * page.perM), hundredths(page.height - 28)];
  const contours = intervalM > 0 ? ` · contours every ${intervalM} m` : '';
  return [
    ...(title ? [`<text x="28" y="52" font-size="30" ${HALO}>${escaped(title)}</text>`] : []),
    `<path fill="none" stroke="${INK.text}" stroke-width="1.5" d="M28 ${hundredths(bottom - 6)}v6h${length}v-6"/>`,
    `<text x="28" y="${hundredths(bottom - 14)}" font-size="14" ${HALO}>${barM >= 1000 ? `${barM / 1000} km` : `${barM} m`}${contours}</text>`,
  ];
}

/** North is up, and the page spans the map to the outer edges of its cells, as its pictures do. */
export function writeMapSvg(map: Heightmap, features: SvgFeatures = {}): Uint8Array {
  const { title, seaLevelM, rivers = [], lakes = [], sites = [] } = features;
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
  const { marks, labels } = sitesOf(page, sites);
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
    ...layer('Relief', `fill="${INK.relief}" fill-opacity="0.055" ${onLand}`, contours.areas),
    ...layer('Contours', `${LINES} stroke="${INK.contour}" stroke-width="0.35" ${onLand}`, contours.lines),
    ...layer('Rivers', `${LINES} stroke="${INK.water}"`, riversOf(page, rivers)),
    ...layer(
      'Lakes',
      `fill="${INK.sea}" fill-rule="evenodd" stroke="${INK.water}" stroke-width="0.7"`,
      lakesOf(page, lakes),
    ),
    ...layer('Coast', `${LINES} stroke="${INK.coast}" stroke-width="1.2"`, coast),
    ...layer('Sites', `fill="#b5402a" stroke="${INK.land}" stroke-width="1.5"`, marks),
    ...layer('Labels', `${LETTERS} font-size="15" ${HALO}`, labels),
    ...layer('Legend', LETTERS, legendOf(page, title, contours.intervalM)),
    '</svg>\n',
  ];
  return new TextEncoder().encode(lines.join('\n'));
}
