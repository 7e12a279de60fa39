/** The title, the key with its scale bar, and the compass. Each takes the free corner that hides the least. */
import type { NamedPlace } from '../../cartography/cartography.ts';
import { cellOf } from '../../core/coordinates.ts';
import { type Rect, type Size, sharedRect } from '../../core/grid.ts';
import type { Heightmap } from '../../core/heightmap.ts';
import type { BiomeFill } from './svg-fills.ts';
import { textWidth } from './svg-labels.ts';
import { INK, type Page, roundBelow } from './svg-page.ts';
import { escaped, hundredths } from './svg-paths.ts';

const [MARGIN, PADDING, ROW, LETTER] = [24, 16, 22, 14];
const MOST_KEYS = 16;
/** Of the ground under a box, so many places are tried each way. A name counts for all of them. */
const SAMPLES = 8;

export interface LegendFacts {
  readonly title?: string;
  readonly seaLevelM?: number;
  readonly places: readonly NamedPlace[];
  readonly biomes: readonly BiomeFill[];
  readonly intervalM: number;
}

/** Drawn from its own north-west corner. */
interface Part extends Size {
  readonly id: string;
  readonly items: readonly string[];
}

function card({ width, height }: Size): string {
  return `<rect width="${hundredths(width)}" height="${hundredths(height)}" fill="${INK.land}" fill-opacity="0.92" stroke="${INK.text}"/>`;
}

function titleCard(page: Page, title: string): Part {
  const letter = hundredths(
    Math.min(34, Math.min(0.5 * Math.max(page.width, page.height), 0.8 * page.width) / textWidth(title, 1)),
  );
  const size = { width: textWidth(title, letter) + 2 * PADDING, height: 1.3 * letter + 2 * PADDING };
  const text = `<text x="${hundredths(size.width / 2)}" y="${hundredths(PADDING + letter)}" font-size="${letter}" text-anchor="middle">${escaped(title)}</text>`;
  return { id: 'title', ...size, items: [card(size), text] };
}

function keyCard(page: Page, { biomes, places, intervalM }: LegendFacts): Part {
  const line = (ink: string, width: number): string =>
    `<path d="M0 0q6 -7 12 0t12 0" fill="none" stroke="${ink}" stroke-width="${width}"/>`;
  const keys = [
    ...(places.some(({ kind }) => kind === 'town') ? [['Town', `<circle cx="12" r="4.5" fill="${INK.town}"/>`]] : []),
    ['River', line(INK.water, 2)],
    ...(intervalM > 0 ? [[`Contours every ${intervalM} m`, line(INK.contour, 0.8)]] : []),
    ...biomes
      .slice(0, MOST_KEYS)
      .map(({ name, colour }) => [
        name,
        `<rect y="-7" width="24" height="14" fill="${colour}" stroke="${INK.text}" stroke-width="0.4"/>`,
      ]),
  ];
  const inner = Math.max(190, ...keys.map(([name]) => 34 + textWidth(name, LETTER)));
  const size = { width: inner + 2 * PADDING, height: ROW * (keys.length + 2) + 2 * PADDING };
  const rows = keys.map(
    ([name, symbol], row) =>
      `<g transform="translate(${PADDING} ${PADDING + ROW * (row + 0.5)})">${symbol}<text x="34" y="5" font-size="${LETTER}">${escaped(name)}</text></g>`,
  );
  const [barM, bottom] = [roundBelow(inner / page.perM), size.height - PADDING];
  const bar = [
    `<path fill="none" stroke="${INK.text}" stroke-width="1.5" d="M${PADDING} ${bottom - 6}v6h${hundredths(barM * page.perM)}v-6"/>`,
    `<text x="${PADDING}" y="${bottom - 14}" font-size="${LETTER}">${barM >= 1000 ? `${barM / 1000} km` : `${barM} m`}</text>`,
  ];
  return { id: 'key', ...size, items: [card(size), ...rows, ...bar] };
}

function compass(): Part {
  const points = [45, 135, 225, 315, 0, 90, 180, 270].map((turnDeg) => {
    const [length, half] = turnDeg % 90 ? [27, 6] : [46, 9];
    const sides = `<path d="M0 0V-${length}L${half} -${half}Z"/><path d="M0 0V-${length}L-${half} -${half}Z" fill="${INK.land}"/>`;
    return `<g transform="translate(50 76) rotate(${turnDeg})" stroke="${INK.text}" stroke-width="0.8">${sides}</g>`;
  });
  const ring = `<circle cx="50" cy="76" r="32" fill="${INK.land}" fill-opacity="0.6" stroke="${INK.text}"/>`;
  return {
    id: 'compass',
    width: 100,
    height: 126,
    items: [ring, ...points, '<text x="50" y="22" font-size="22" text-anchor="middle">N</text>'],
  };
}

export function legendOf(
  page: Page,
  { grid, heights }: Heightmap,
  facts: LegendFacts,
): { items: string[]; boxes: Rect[] } {
  const { title, places, seaLevelM = -Infinity } = facts;
  const spots = places.map(({ at }) => page.spot(cellOf(grid, at)));
  const boxes: Rect[] = [];
  const hidden = (box: Rect): number => {
    let land = 0;
    for (let sample = 0; sample < SAMPLES ** 2; sample++) {
      const x = (box.x + (box.width * (sample % SAMPLES)) / SAMPLES) / page.width;
      const y = (box.y + (box.height * Math.floor(sample / SAMPLES)) / SAMPLES) / page.height;
      land += Number(heights[Math.floor(y * grid.height) * grid.width + Math.floor(x * grid.width)] > seaLevelM);
    }
    const names = spots.filter(([x, y]) => sharedRect(box, { x: x - 8, y: y - 8, width: 16, height: 16 })).length;
    return land / SAMPLES ** 2 + names + 1000 * boxes.filter((other) => sharedRect(box, other)).length;
  };
  const parts = [...(title ? [titleCard(page, title)] : []), keyCard(page, facts), compass()];
  const items = parts.map(({ id, items: own, ...size }) => {
    // On a narrow page it shrinks to fit.
    const scale = Math.min(1, (page.width - 2 * MARGIN) / size.width, (page.height - 2 * MARGIN) / size.height);
    const [width, height] = [size.width, size.height].map((side) => side * Math.max(scale, 0.05));
    const [top, bottom] = [MARGIN, page.height - MARGIN - height];
    const corners = (id === 'key' ? [bottom, top] : [top, bottom]).flatMap((y) =>
      [MARGIN, page.width - MARGIN - width, (page.width - width) / 2].map((x) => ({ x, y, width, height })),
    );
    const costs = corners.map((corner, index) => hidden(corner) + 0.05 * index + (index % 3 === 2 ? 0.5 : 0));
    const box = corners[costs.indexOf(Math.min(...costs))];
    boxes.push(box);
    return `<g id="${id}" transform="translate(${hundredths(box.x)} ${hundredths(box.y)}) scale(${hundredths(width / size.width)})">${own.join('')}</g>`;
  });
  return { items, boxes };
}
