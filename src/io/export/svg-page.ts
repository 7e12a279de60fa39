/** The printed page: where cells lie on it, its inks, and the elements that every layer is made of. */
import type { Ring } from '../../cartography/contours.ts';
import { type Grid, meanCellSizeM } from '../../core/grid.ts';
import { simplifyLine } from '../../landforms/rivers/line.ts';
import { curvedPath, moveTo, type PagePoint, straightPath } from './svg-paths.ts';

/** The map's longer side, in the page's own units and in print. */
export const [PAGE, PAGE_MM] = [1600, 400];
/** A line strays at most this far for the sake of fewer nodes: a twentieth of a millimetre. */
const TOLERANCE = 0.2;
export const INK = {
  sea: '#b7d6e6',
  shallows: '#d2e7f0',
  land: '#f4f1df',
  contour: '#96754a',
  water: '#3f82b0',
  coast: '#2f5f80',
  town: '#b5402a',
  range: '#5c4128',
  text: '#33291f',
};
export const LINES = 'fill="none" stroke-linecap="round" stroke-linejoin="round"';

export class Page {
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

export function layer(label: string, style: string, items: readonly string[]): string[] {
  if (items.length === 0) return [];
  const id = label.toLowerCase();
  return [`<g id="${id}" inkscape:groupmode="layer" inkscape:label="${label}" ${style}>`, ...items, '</g>'];
}

export function path(data: string, attributes: string): string[] {
  return data ? [`<path ${attributes} d="${data}"/>`] : [];
}

/** The largest of 1, 2, 5, 10, 20… that is at most `value`. */
export function roundBelow(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((power * ([5, 2].find((step) => step * power <= value) ?? 1)).toPrecision(1));
}
