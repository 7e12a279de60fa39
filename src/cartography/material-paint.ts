/**
 * Materials that have been painted over the rules. The strokes are kept as lines in the map's own coordinates, so they can
 * be drawn on any grid: the view's, an export's, a region's or a tile's.
 */
import { cellOf } from '../core/coordinates.ts';
import { type Grid, type Rect, type Size, sharedRect, unionRect, wholeRect } from '../core/grid.ts';
import { clamp, smoothstep } from '../core/math.ts';
import type { MaterialTable } from './materials.ts';

/** From this strength, a stroke hides what is under its middle. */
const COVERING_STRENGTH = 40;

export interface MaterialStroke {
  /** By name. A stroke of one that is not in the table does nothing. */
  readonly material?: string;
  readonly radiusM: number;
  readonly strength: number;
  /** Takes paint of any material away. */
  readonly invert?: boolean;
  readonly path: readonly (readonly number[])[];
}

export class MaterialPaint {
  /** For each cell, two materials: the place of each in the table, and its weight in 255ths. */
  readonly texels: Uint8Array<ArrayBuffer>;
  private drawn: readonly MaterialStroke[] = [];
  private painted?: Rect;

  /** `cells` are those of `grid` that it holds. */
  constructor(
    private readonly grid: Grid,
    private readonly table: MaterialTable,
    private readonly cells: Rect = wholeRect(grid),
    private readonly wrap = false,
  ) {
    this.texels = new Uint8Array(4 * cells.width * cells.height);
  }

  get size(): Size {
    return this.cells;
  }

  /** Makes it show these strokes, and gives the cells that have changed. Of a list that has only grown, only the rest is drawn. */
  show(strokes: readonly MaterialStroke[]): Rect | undefined {
    const { drawn } = this;
    const [last, now] = [drawn.at(-1), strokes[drawn.length - 1]];
    const grown =
      !last ||
      (now?.path[last.path.length - 1] === last.path.at(-1) &&
        sameBrush(last, now) &&
        drawn.slice(0, -1).every((own, i) => own === strokes[i]));
    const rects: Rect[] = !grown && this.painted ? [this.painted] : [];
    if (!grown) this.texels.fill(0);
    const first = grown ? Math.max(drawn.length - 1, 0) : 0;
    for (const [index, stroke] of strokes.slice(first).entries()) {
      for (let point = grown && last && index === 0 ? last.path.length : 0; point < stroke.path.length; point++)
        rects.push(...this.segment(stroke, point));
    }
    this.drawn = strokes;
    if (rects.length === 0) return undefined;
    const changed = rects.reduce(unionRect);
    this.painted = unionRect(this.painted ?? changed, changed);
    return { ...changed, x: changed.x - this.cells.x, y: changed.y - this.cells.y };
  }

  /** The line that ends at a point. To draw it twice changes nothing. */
  private segment({ material, radiusM, strength, invert, path }: MaterialStroke, point: number): Rect[] {
    const { grid, cells, texels } = this;
    const { materials } = this.table;
    const named = materials.findIndex((own) => own.id === material);
    const id = material !== undefined && named >= 0 ? named : materials.findIndex(({ name }) => name === material);
    if (id < 0 && !invert) return [];
    const ends = [path[point - 1] ?? path[point], path[point]].map((own) => cellOf(grid, own));
    const [east, south] = grid.cellSizeM.map((sideM) => Math.min(sideM / radiusM, 1));
    const [alongX, alongY] = [(ends[1][0] - ends[0][0]) * east, (ends[1][1] - ends[0][1]) * south];
    const [length, most] = [alongX ** 2 + alongY ** 2 || 1, 255 * Math.min(strength / COVERING_STRENGTH, 1)];
    return (this.wrap ? [-1, 0, 1] : [0]).flatMap((turn) => {
      const [[x0, y0], [x1, y1]] = ends.map(([x, y]) => [x + turn * grid.width, y]);
      const [left, top] = [Math.ceil(Math.min(x0, x1) - 1 / east), Math.ceil(Math.min(y0, y1) - 1 / south)];
      const [right, bottom] = [Math.ceil(Math.max(x0, x1) + 1 / east), Math.ceil(Math.max(y0, y1) + 1 / south)];
      const rect = sharedRect({ x: left, y: top, width: right - left, height: bottom - top }, cells);
      if (!rect) return [];
      for (let y = rect.y; y < rect.y + rect.height; y++) {
        for (let x = rect.x; x < rect.x + rect.width; x++) {
          const across = (x - x0) * east;
          const down = (y - y0) * south;
          const share = clamp((across * alongX + down * alongY) / length, 0, 1);
          const radii = Math.sqrt((across - share * alongX) ** 2 + (down - share * alongY) ** 2);
          const weight = Math.round(most * (1 - smoothstep(0.55, 1, radii)));
          if (weight > 0) cover(texels, 4 * ((y - cells.y) * cells.width + x - cells.x), invert ? -1 : id, weight);
        }
      }
      return [rect];
    });
  }
}

function sameBrush(a: MaterialStroke, b: MaterialStroke): boolean {
  return a.material === b.material && a.radiusM === b.radiusM && a.strength === b.strength && a.invert === b.invert;
}

/** Gives a material at least this weight, and the others at most the rest. The lighter of two makes way for a third. */
function cover(texels: Uint8Array, first: number, id: number, weight: number): void {
  if (id < 0) {
    const share = Math.min((255 - weight) / (texels[first + 1] + texels[first + 3] || 1), 1);
    texels[first + 1] *= share;
    texels[first + 3] *= share;
    return;
  }
  const second = texels[first] !== id && (texels[first + 2] === id || texels[first + 3] <= texels[first + 1]);
  const own = first + (second ? 2 : 0);
  const other = first + (second ? 0 : 2);
  texels[own + 1] = Math.max(texels[own] === id ? texels[own + 1] : 0, weight);
  texels[own] = id;
  texels[other + 1] = Math.min(texels[other + 1], 255 - texels[own + 1]);
}
