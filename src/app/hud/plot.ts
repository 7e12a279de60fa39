/** Axes for a small SVG plot. */
import { roundDown } from '../../api/view.ts';
import { shape } from '../page.ts';

export type Span = readonly [low: number, high: number];

const MARGIN = { left: 44, right: 12, top: 6, bottom: 18 };
/** The least room for a label, along each axis. */
const TICK_PIXELS = { x: 60, y: 24 };

const short = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 5 });

export function spanOf(values: Iterable<number>): Span {
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) if (!Number.isNaN(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  return low < high ? [low, high] : low === high ? [low, low + 1] : [0, 1];
}

function ticksOf([low, high]: Span, most: number): number[] {
  const step = roundDown((2 * (high - low)) / Math.max(most, 2));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step + 0);
}

export class Plot {
  private readonly width: number;
  private readonly height: number;

  constructor(
    private readonly svg: SVGElement,
    private readonly across: Span,
    private readonly up: Span,
  ) {
    this.width = Math.max(svg.clientWidth - MARGIN.left - MARGIN.right, 1);
    this.height = Math.max(svg.clientHeight - MARGIN.top - MARGIN.bottom, 1);
  }

  x(value: number): number {
    return MARGIN.left + (this.width * (value - this.across[0])) / (this.across[1] - this.across[0]);
  }

  y(value: number): number {
    return MARGIN.top + (this.height * (this.up[1] - value)) / (this.up[1] - this.up[0]);
  }

  points(values: readonly (readonly [number, number])[]): string {
    return values.map(([x, y]) => `${this.x(x).toFixed(1)},${this.y(y).toFixed(1)}`).join(' ');
  }

  /** Replaces what the SVG held with the axes and `marks`. */
  show(...marks: SVGElement[]): void {
    const [left, foot] = [MARGIN.left, MARGIN.top + this.height];
    const rows = ticksOf(this.up, this.height / TICK_PIXELS.y).flatMap((tick) => [
      shape('path', { class: 'grid', d: `M${left - 3} ${this.y(tick)}H${left + this.width}` }),
      shape(
        'text',
        { x: left - 6, y: this.y(tick) + 4, 'text-anchor': 'end' },
        Math.abs(tick) < 1e4 ? `${Number(tick.toPrecision(6))}` : short.format(tick),
      ),
    ]);
    const columns = ticksOf(this.across, this.width / TICK_PIXELS.x).flatMap((tick) => [
      shape('path', { class: 'axis', d: `M${this.x(tick)} ${foot}v4` }),
      shape('text', { x: this.x(tick), y: foot + 15, 'text-anchor': 'middle' }, short.format(tick)),
    ]);
    this.svg.replaceChildren(
      ...rows,
      ...marks,
      ...columns,
      shape('path', { class: 'axis', d: `M${left} ${MARGIN.top}V${foot}h${this.width}` }),
    );
  }
}
