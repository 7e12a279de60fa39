import type { Backend } from '../core/backend.ts';
import { GROUND_UNITS_PER_M } from '../core/cells.ts';
import type { Field } from '../core/field.ts';
import type { Grid } from '../core/grid.ts';
import { heightStatistics } from '../core/heightmap.ts';
import type { Boundary } from '../core/map-parameters.ts';
import { clamp, mix } from '../core/math.ts';
import { fractal } from '../core/noise.ts';
import { PAINT_LANES, paintStride, RAINFALL_STEPS } from '../core/paint.ts';
import { blur } from '../core/raster.ts';
import { falloff } from './dab.ts';
import { type DabPlan, isPaintTool, type Stroke } from './stroke.ts';

/** The least and the most of each lane. */
export const PAINT_RANGES = { uplift: [-1, 3], hardness: [-3, 3], rainfall: [0, 4] } as const;
/** At full strength, in a lane's unit a second at the brush's centre. */
const PAINT_RATE = 6;
/** Uplift follows the land's form at this share of the map's side and no finer, or it would fix the valleys in place. */
const FORM_BLUR = 1 / 40;

/** About how many of the broadest swells of uneven uplift there are across the map. */
const SWELLS = 9;

type Focus = Boundary & { readonly upliftFocus: number; readonly upliftVariety: number };

const FOCUS_NAMES = ['sea', 'seaLevelM', 'upliftFocus', 'upliftVariety'] as const;

/** The host's copy of the painted fields, and of the form of the land that uplift follows. */
export class Painting {
  /** Whether hardness or rainfall differs from place to place. */
  uneven = false;
  private readonly painted: Float32Array;
  /** In metres: the heights that the map was opened with, blurred, and what has been sculpted since. */
  private readonly form: Float32Array;
  private readonly swells: Float32Array;
  private readonly stride: number;
  private rain?: Float32Array;
  private uploaded?: Focus;

  constructor(
    private readonly grid: Grid,
    readonly field: Field<'rgba32float'>,
    heights: Float32Array,
  ) {
    const { width, height } = field;
    this.stride = paintStride(grid);
    this.painted = new Float32Array(4 * width * height).map((_, word) => Number(word % 4 === PAINT_LANES.rainfall));
    this.form = new Float32Array(width * height).map((_, texel) => {
      const [x, y] = this.cellOf(texel % width, Math.floor(texel / width)).map(Math.floor);
      return heights[y * grid.width + x];
    });
    const perTexel = SWELLS / Math.sqrt(width * height);
    this.swells = this.form.map(
      (_, i) => 1.6 * fractal((i % width) * perTexel, Math.floor(i / width) * perTexel, 4, 0.75, 24),
    );
    const lowestM = heightStatistics(this.form).min || 0;
    const solid = this.form.map((own) => (Number.isNaN(own) ? lowestM : own));
    this.form = blur({ width, height, wrap: false }, solid, Math.round(FORM_BLUR * Math.sqrt(width * height)));
  }

  /** Paints a dab, or notes what it does to the form of the land. */
  dab({ tool, invert }: Stroke, { rect, p, effort }: DabPlan): void {
    if (!isPaintTool(tool) && tool !== 'raise' && tool !== 'lower') return;
    const { stride, painted, form } = this;
    const sign = (tool === 'lower') === Boolean(invert) ? 1 : -1;
    // A brush narrower than a texel still marks the nearest.
    const widened = Math.min(1 / (stride * Math.max(p.radiiPerCell[0], p.radiiPerCell[1])), 1);
    const shape = {
      ...p,
      path: Array.from(p.path, (v) => v * widened),
      radiiPerCell: Array.from(p.radiiPerCell, (v) => v * widened),
    };
    const span = (first: number, cells: number, texels: number): number[] =>
      [first / stride - 1, (first + cells) / stride + 2].map((edge) => clamp(Math.floor(edge), 0, texels));
    const [[left, right], [top, bottom]] = [
      span(rect.x, rect.width, this.field.width),
      span(rect.y, rect.height, this.field.height),
    ];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const texel = row * this.field.width + column;
        const weight = sign * falloff(shape, ...this.cellOf(column, row));
        if (isPaintTool(tool)) {
          const word = 4 * texel + PAINT_LANES[tool];
          const [least, most] = PAINT_RANGES[tool];
          painted[word] = clamp(
            painted[word] + weight * effort * PAINT_RATE,
            tool === 'uplift' ? least - 1 : least,
            most,
          );
        } else form[texel] += (weight * widened ** 2 * p.amount) / GROUND_UNITS_PER_M;
      }
    }
    this.uneven ||= tool === 'hardness' || tool === 'rainfall';
    this.uploaded = undefined;
  }

  /** What the winds bring to each texel, as a multiple of the mean; undefined for even rain. */
  setRain(rain: Float32Array | undefined): void {
    if (rain !== this.rain) this.uploaded = undefined;
    this.rain = rain;
  }

  /** Brings the field up to date. */
  async upload(backend: Backend, parameters: Focus): Promise<void> {
    const { sea, seaLevelM, upliftFocus, upliftVariety } = parameters;
    const { uploaded, form } = this;
    if (FOCUS_NAMES.every((name) => uploaded?.[name] === parameters[name])) return;
    this.uploaded = parameters;
    const { min, max: top } = heightStatistics(form);
    const base = sea ? Math.max(min, seaLevelM) : min;
    const texels = this.painted.slice();
    for (let texel = 0; texel < form.length; texel++) {
      const share = top - base > 1e-3 ? Math.max(form[texel] - base, 0) / (top - base) : 1;
      const [uplift, rainfall] = [4 * texel + PAINT_LANES.uplift, 4 * texel + PAINT_LANES.rainfall];
      const own = mix(1, share, upliftFocus / 100) * Math.max(1 + (upliftVariety / 100) * this.swells[texel], 0);
      texels[uplift] = clamp(texels[uplift] + own, ...PAINT_RANGES.uplift);
      texels[rainfall] = Math.round(texels[rainfall] * RAINFALL_STEPS) / RAINFALL_STEPS;
      texels[4 * texel + PAINT_LANES.yearlyRain] = texels[rainfall] * (this.rain?.[texel] ?? 1);
    }
    await backend.write(this.field, texels);
  }

  private cellOf(column: number, row: number): [x: number, y: number] {
    const centre = (texel: number, cells: number): number => Math.min((texel + 0.5) * this.stride - 0.5, cells - 1);
    return [centre(column, this.grid.width), centre(row, this.grid.height)];
  }
}
