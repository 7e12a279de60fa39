import type { Backend } from '../../compute/backend.ts';
import { eachCell } from '../../compute/pass.ts';
import type { Scope } from '../../compute/scope.ts';
import { InputError } from '../../core/errors.ts';
import { type Grid, grownRect, type Rect, type Size, sharedRect } from '../../core/grid.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import { clamp, mix } from '../../core/math.ts';
import { fractal } from '../../core/noise.ts';
import { blur, seamless } from '../../core/raster.ts';
import { eachSliced, yieldIfDue } from '../../core/time-slicer.ts';
import { GROUND_UNITS_PER_M, type MapFields } from '../../domain/cells.ts';
import type { Boundary } from '../../domain/map-parameters.ts';
import {
  ownTexelOf,
  PAINT_LANES,
  paintLayout,
  paintSampler,
  paintSize,
  paintStride,
  RAINFALL_STEPS,
} from '../../domain/paint.ts';
import { falloff } from './falloff.ts';
import { PaintFields } from './paint-fields.ts';
import { isSound, rectOfPaintTile, tiledTexels, tilesIn, tilesUnder, withTiles } from './paint-tiles.ts';
import type { Spring } from './springs.ts';
import { type DabPlan, isPaintTool, PAINT_TOOLS, type PaintTool, type Stroke } from './stroke.ts';

/** The least and the most of each field. */
export const PAINT_RANGES = { mask: [0, 1], uplift: [-1, 3], hardness: [-3, 3], rainfall: [0, 4] } as const;
/** At full strength, in a field's unit a second at the brush's centre. A mask should cover in one stroke. */
const PAINT_RATES = { mask: 60, uplift: 6, hardness: 6, rainfall: 6 } as const;
/** Uplift follows the land's form at this share of the map's side and no finer, or it would fix the valleys in place. */
const FORM_BLUR = 1 / 40;

/** A brush with a radius of more texels than this is drawn well enough by the coarse grid. */
const FINE_RADIUS_TEXELS = 10;

/** About how many of the broadest swells of uneven uplift there are across the map. */
const SWELLS = 9;

type Focus = Boundary & { readonly upliftFocus: number; readonly upliftVariety: number };

const FOCUS_NAMES = ['edges', 'sea', 'seaLevelM', 'upliftFocus', 'upliftVariety'] as const;

/** `form` is in metres: the heights that the map was opened with, blurred, and what has been sculpted since. */
type PaintLayerName = PaintTool | 'form';

/** All that has been painted, at one moment. It never changes. */
export interface PaintLayers extends Readonly<Record<PaintLayerName, Float32Array>> {
  readonly springs: readonly Spring[];
}

export function samePaintLayers(a: PaintLayers, b: PaintLayers): boolean {
  const same = (paintLayer: PaintLayerName): boolean =>
    a[paintLayer] === b[paintLayer] ||
    (a[paintLayer].length === b[paintLayer].length && a[paintLayer].every((value, i) => value === b[paintLayer][i]));
  return JSON.stringify(a.springs) === JSON.stringify(b.springs) && PAINT_TOOLS.every(same) && same('form');
}

/** Painted uplift is added to the land's own, which is about 1, so it may go that much lower. */
function held(tool: PaintTool, value: number): number {
  const [least, most] = PAINT_RANGES[tool];
  return clamp(value, tool === 'uplift' ? least - 1 : least, most);
}

/** The host's copy of the painted fields and the springs, and of the form of the land that uplift follows. */
export class Painting {
  /** Whether hardness or rainfall differs from place to place, and whether any ground is protected, as last uploaded. */
  uneven = false;
  masked = false;
  readonly size: Size;
  /** Of the paint's field, as last uploaded. It is replaced and never changed. */
  texels = new Float32Array();
  private paintLayers!: PaintLayers;
  /** The paint layers that no one else holds, which may be changed in place. */
  private readonly own = new Set<PaintLayerName>();
  private swells?: { readonly wrap: boolean; readonly values: Float32Array };
  private readonly stride: number;
  private uploaded?: Focus;
  private sent?: Float32Array;
  private maskStale = true;
  private readonly fields: PaintFields;

  /** It holds nothing until `start`. */
  constructor(
    private readonly grid: Grid,
    fields: MapFields,
    scope: Scope,
  ) {
    this.fields = new PaintFields(grid, fields, scope);
    this.size = paintSize(grid);
    this.stride = paintStride(grid);
  }

  /** Unpainted, on this ground. */
  async start(heights: Float32Array, wrap: boolean): Promise<void> {
    const { width, height } = this.size;
    const [zeros, sampled] = [0, 1].map(() => new Float32Array(width * height));
    await eachSliced(sampled.length, (texel) => {
      const x = Math.floor(this.centreOf(texel % width, this.grid.width));
      sampled[texel] =
        heights[Math.floor(this.centreOf(Math.floor(texel / width), this.grid.height)) * this.grid.width + x];
    });
    const { min, voids } = heightStatistics(sampled);
    const solid = voids > 0 ? sampled.map((own) => (Number.isNaN(own) ? min || 0 : own)) : sampled;
    await yieldIfDue();
    const form = blur({ width, height, wrap }, solid, Math.round(FORM_BLUR * Math.sqrt(width * height)));
    await yieldIfDue();
    this.restore({ mask: zeros, uplift: zeros, hardness: zeros, rainfall: zeros.slice().fill(1), form, springs: [] });
  }

  get springs(): readonly Spring[] {
    return this.paintLayers.springs;
  }

  /** To look at, not to keep. */
  paintLayer(name: PaintLayerName): Float32Array {
    return this.paintLayers[name];
  }

  isSound(values: Float32Array): boolean {
    return isSound(values, this.grid);
  }

  /** A copy that is within the field's range. */
  fit(tool: PaintTool, values: Float32Array): Float32Array {
    const { width, height } = this.size;
    if (!this.isSound(values)) {
      throw new InputError(`The ${tool} must be ${width}×${height} numbers, with no gaps.`);
    }
    const { numbersAt, tilesAt } = paintLayout(this.grid);
    return values.map((value, texel) => (texel >= numbersAt && texel < tilesAt ? value : held(tool, value)));
  }

  save(): PaintLayers {
    this.own.clear();
    return this.paintLayers;
  }

  /** Replaces any of the paint layers. */
  restore(paintLayers: Partial<PaintLayers>): void {
    this.paintLayers = { ...this.save(), ...paintLayers };
    this.uploaded = undefined;
    this.maskStale = true;
  }

  /** Paints a dab, or notes what it does to the form of the land. */
  dab({ tool, invert }: Stroke, { rect, p, effort }: DabPlan): void {
    const sign = (tool === 'lower') === Boolean(invert) ? 1 : -1;
    // A brush narrower than a texel still marks the nearest.
    const widened = Math.min(1 / (this.stride * Math.max(p.radiiPerCell[0], p.radiiPerCell[1])), 1);
    const shape = {
      ...p,
      path: Array.from(p.path, (v) => v * widened),
      radiiPerCell: Array.from(p.radiiPerCell, (v) => v * widened),
    };
    const weight = (x: number, y: number): number => widened ** 2 * falloff(shape, x, y);
    if (isPaintTool(tool)) {
      const amount = sign * effort * PAINT_RATES[tool];
      const fine = this.stride > 1 && this.stride * p.radiiPerCell[0] * FINE_RADIUS_TEXELS > 1;
      this.changeTiles(tool, rect, fine, (value, x, y) => held(tool, value + amount * falloff(p, x, y)));
      this.change(tool, rect, (value, x, y) => held(tool, value + amount * falloff(shape, x, y)));
    } else if (tool === 'raise' || tool === 'lower') {
      this.reform(rect, (_, x, y) => (sign * weight(x, y) * p.amount) / GROUND_UNITS_PER_M);
    } else if (tool === 'flatten') {
      this.reform(
        rect,
        (formM, x, y) => (1 - Math.exp(-p.amount * weight(x, y))) * (p.level / GROUND_UNITS_PER_M - formM),
      );
    }
  }

  /** Notes that the ground has been sculpted. */
  reform(rect: Rect, riseM: (formM: number, x: number, y: number) => number): void {
    const { mask } = this.paintLayers;
    this.change('form', rect, (formM, x, y, texel) => formM + (1 - mask[texel]) * riseM(formM, x, y));
  }

  /** Brings the texels and the mask's field up to date. */
  async upload(backend: Backend, parameters: Focus): Promise<void> {
    const { sea, seaLevelM, upliftFocus, upliftVariety } = parameters;
    const { uploaded, stride } = this;
    const { form, mask, uplift, hardness, rainfall, springs } = this.paintLayers;
    if (this.maskStale) {
      const { numbersAt, tilesAt } = paintLayout(this.grid);
      const wasMasked = this.masked;
      this.maskStale = false;
      this.masked = mask.some((value, texel) => value > 0 && (texel < numbersAt || texel >= tilesAt));
      if (this.masked || wasMasked) await this.fields.write(backend, 'mask', mask);
    }
    if (FOCUS_NAMES.every((name) => uploaded?.[name] === parameters[name])) return;
    this.uploaded = parameters;
    const { min, max: top } = heightStatistics(form);
    const base = sea ? Math.max(min, seaLevelM) : min;
    const tiles = [...new Set([uplift, hardness, rainfall].flatMap((values) => tilesIn(values, this.grid)))];
    const [texels, natural] = [tiledTexels(this.grid, tiles), new Float32Array(tiles.length > 0 ? form.length : 0)];
    const swells = await this.swellsOn(parameters.edges === 'wrapped');
    let uneven = tiles.length > 0;
    const [lowest, highest] = PAINT_RANGES.uplift;
    await eachSliced(form.length, (texel) => {
      const share = top - base > 1e-3 ? Math.max(form[texel] - base, 0) / (top - base) : 1;
      const own = mix(1, share, upliftFocus / 100) * Math.max(1 + (upliftVariety / 100) * swells[texel], 0);
      const rain = Math.round(rainfall[texel] * RAINFALL_STEPS) / RAINFALL_STEPS;
      texels[4 * texel + PAINT_LANES.uplift] = clamp(uplift[texel] + own, lowest, highest);
      texels[4 * texel + PAINT_LANES.hardness] = hardness[texel];
      texels[4 * texel + PAINT_LANES.rainfall] = rain;
      texels[4 * texel + PAINT_LANES.yearlyRain] = rain;
      uneven ||= hardness[texel] !== 0 || rain !== 1;
      if (tiles.length > 0) natural[texel] = own;
    });
    const [naturalAt, upliftAt, hardnessAt, rainfallAt] = [natural, uplift, hardness, rainfall].map((values) =>
      paintSampler(values, this.grid, 0, 1),
    );
    const layout = paintLayout(this.grid);
    for (const tile of tiles) {
      await yieldIfDue();
      eachCell(rectOfPaintTile(tile, this.grid), this.grid.width, (_, x, y) => {
        const word = 4 * ownTexelOf(texels, 4, layout, x, y);
        texels[word + PAINT_LANES.uplift] = clamp(upliftAt(x, y) + naturalAt(x, y), lowest, highest);
        texels[word + PAINT_LANES.hardness] = hardnessAt(x, y);
        texels[word + PAINT_LANES.rainfall] = Math.round(rainfallAt(x, y) * RAINFALL_STEPS) / RAINFALL_STEPS;
      });
    }
    for (const { place, cells } of springs) {
      const texel = Math.floor(place[1] / stride) * this.size.width + Math.floor(place[0] / stride);
      texels[4 * texel + PAINT_LANES.yearlyRain] += cells / stride ** 2;
    }
    Object.assign(this, { uneven, texels });
  }

  /** Puts the texels in the paint's field, which only a process reads. It must be called between steps. */
  async send(backend: Backend): Promise<void> {
    this.fields.freeOutgrown();
    if (this.sent === this.texels) return;
    this.sent = this.texels;
    await this.fields.write(backend, 'paint', this.texels);
  }

  private async swellsOn(wrap: boolean): Promise<Float32Array> {
    if (this.swells?.wrap === wrap) return this.swells.values;
    const { width, height } = this.size;
    const [raster, perTexel] = [{ width, height, wrap }, SWELLS / Math.sqrt(width * height)];
    const values = new Float32Array(width * height);
    for (let y = 0; y < height; y++) {
      await yieldIfDue();
      const swell = (x: number): number => 1.6 * fractal(x * perTexel, y * perTexel, 4, 0.75, 24);
      for (let x = 0; x < width; x++) values[y * width + x] = seamless(raster, x, swell);
    }
    this.swells = { wrap, values };
    return values;
  }

  private change(
    paintLayer: PaintLayerName,
    rect: Rect,
    next: (value: number, x: number, y: number, texel: number) => number,
  ): void {
    const { stride, size } = this;
    const values = this.toChange(paintLayer);
    const span = (first: number, cells: number, texels: number): number[] =>
      [first / stride - 1, (first + cells) / stride + 2].map((edge) => clamp(Math.floor(edge), 0, texels));
    const [[left, right], [top, bottom]] = [
      span(rect.x, rect.width, size.width),
      span(rect.y, rect.height, size.height),
    ];
    for (let row = top; row < bottom; row++) {
      for (let column = left; column < right; column++) {
        const texel = row * size.width + column;
        values[texel] = next(
          values[texel],
          this.centreOf(column, this.grid.width),
          this.centreOf(row, this.grid.height),
          texel,
        );
      }
    }
  }

  /** With `adds`, it makes the tiles that are not there, as far as the coarse grid's change will reach. */
  private changeTiles(
    tool: PaintTool,
    rect: Rect,
    adds: boolean,
    next: (value: number, x: number, y: number) => number,
  ): void {
    const { grid } = this;
    const layout = paintLayout(grid);
    const values = withTiles(
      this.toChange(tool),
      grid,
      adds ? tilesUnder(grownRect(grid, rect, 3 * this.stride), grid) : [],
    );
    this.paintLayers = { ...this.paintLayers, [tool]: values };
    for (const tile of tilesUnder(rect, grid).filter((own) => values[layout.numbersAt + own] > 0)) {
      eachCell(sharedRect(rect, rectOfPaintTile(tile, grid)) as Rect, grid.width, (_, x, y) => {
        const texel = ownTexelOf(values, 1, layout, x, y);
        values[texel] = next(values[texel], x, y);
      });
    }
  }

  private toChange(paintLayer: PaintLayerName): Float32Array {
    if (!this.own.has(paintLayer))
      this.paintLayers = { ...this.paintLayers, [paintLayer]: this.paintLayers[paintLayer].slice() };
    this.own.add(paintLayer);
    if (paintLayer === 'mask') this.maskStale = true;
    else this.uploaded = undefined;
    return this.paintLayers[paintLayer];
  }

  /** The cell at the middle of a texel, along an axis of so many cells. */
  private centreOf(texel: number, cells: number): number {
    return Math.min((texel + 0.5) * this.stride - 0.5, cells - 1);
  }
}
