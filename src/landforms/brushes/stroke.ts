import type { UniformValues } from '../../compute/pass.ts';
import { InputError } from '../../core/errors.ts';
import { type CellPoint, type Grid, meanCellSizeM, type Rect } from '../../core/grid.ts';
import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import { clamp, mix } from '../../core/math.ts';
import { GROUND_UNITS_PER_M, toGround } from '../../domain/cells.ts';
import { checkValue, type MapScale, type ParameterTable, type Values } from '../../domain/parameters.ts';
import { DAB_TOOLS, type dab } from './dab.ts';

/** The tools that paint a field and leave the ground alone. */
export const PAINT_TOOLS = ['mask', 'uplift', 'hardness', 'rainfall'] as const;
export type PaintTool = (typeof PAINT_TOOLS)[number];

export const BRUSH_PARAMETERS = {
  tool: {
    label: 'Tool',
    choices: ['raise', 'lower', 'smooth', 'flatten', 'roughen', 'erode', 'rain', 'spring', ...PAINT_TOOLS, 'material'],
    default: 'raise',
    help: 'What the brush does to the ground under it.',
  },
  radiusCells: {
    label: 'Radius',
    unit: 'cells',
    min: 1,
    max: 1024,
    wide: true,
    default: 16,
    help: 'The brush fades to nothing at this distance.',
  },
  strength: {
    label: 'Strength',
    unit: '%',
    min: 1,
    max: 100,
    default: 40,
    help: 'How fast the brush works while it is held.',
  },
} as const satisfies ParameterTable;

export type Brush = Values<typeof BRUSH_PARAMETERS>;

/** A brush moved in a straight line, or held still, for a time. */
export interface Stroke extends Brush {
  readonly from: CellPoint;
  /** By default, `from`. */
  readonly to?: CellPoint;
  readonly seconds: number;
  /** Swaps Raise and Lower, takes springs away, and makes the painting tools paint less. */
  readonly invert?: boolean;
  /** What Flatten draws the ground to. By default, its height at `from`. */
  readonly levelM?: number;
  /** The name of the one that the tool `material` paints. */
  readonly material?: string;
}

export function isPaintTool(tool: string): tool is PaintTool {
  return PAINT_TOOLS.some((own) => own === tool);
}

export interface DabPlan {
  /** The cells that it touches. */
  readonly rect: Rect;
  /** The first column that it would touch on a map with no sides, and the one after the last. */
  readonly columns: readonly [number, number];
  /** The brush's radius as a height. */
  readonly heightM: number;
  readonly p: UniformValues<typeof dab.uniforms>;
  /** The seconds at full strength that it is worth. */
  readonly effort: number;
}

/** At full strength, in radii a second at the centre. Scaling with the radius gives every size the same slopes. */
const GROUND_RATE = 0.8;
const GROWTH_RATES: Partial<Record<Brush['tool'], number>> = { rain: 0.08, roughen: 0.6 };
/** At full strength, how many times a second these close most of their gap. */
const CLOSING_RATES: Partial<Record<Brush['tool'], number>> = { smooth: 30, flatten: 12 };
/** The most effort in one dab of the tools whose work depends on what they have just done. Smooth would overshoot. */
const MAX_EFFORTS: Partial<Record<Brush['tool'], number>> = { smooth: 1 / 60, erode: 1 / 60 };
/** And the longest path, in radii. */
const MAX_PATH = 0.25;
export const MAX_DAB_M = 1000;
/** A map whose relief is this share of its side, or more, gets the full rates. */
const FULL_RATE_STEEPNESS = 0.06;
/** Level ground is sculpted as if it had this relief. */
const LEAST_RELIEF_M = 500;
const MAX_STROKE_SECONDS = 60;

export function checkStroke(stroke: Stroke): void {
  for (const [name, parameter] of Object.entries(BRUSH_PARAMETERS)) {
    checkValue(name, parameter, stroke[name as keyof Brush]);
  }
  if (!(stroke.seconds >= 0 && stroke.seconds <= MAX_STROKE_SECONDS)) {
    throw new InputError(`A stroke cannot last ${stroke.seconds} s: it must be from 0 to ${MAX_STROKE_SECONDS} s.`);
  }
  if (!(Math.abs(stroke.levelM ?? 0) <= MAX_HEIGHT_M)) {
    throw new InputError(`A stroke cannot flatten to ${stroke.levelM} m: it must be within ±${MAX_HEIGHT_M} m.`);
  }
  if (stroke.tool === 'material' && !stroke.invert && typeof stroke.material !== 'string')
    throw new InputError('A stroke of the tool "material" needs the name of one, as its material.');
  const { from, to = from } = stroke;
  if (![from, to].every((end) => end?.length === 2 && end.every((coordinate) => Math.abs(coordinate) <= 1e6))) {
    throw new InputError('A stroke’s ends must be pairs of numbers, in cells, from -1000000 to 1000000.');
  }
}

/** Cuts a stroke into dabs that are short enough for its result not to depend on the frame rate. */
export function* dabsOf(stroke: Stroke): Generator<Stroke> {
  const { tool, radiusCells, strength, from, to = from, seconds } = stroke;
  const most = MAX_EFFORTS[tool];
  const radii = Math.hypot(to[0] - from[0], to[1] - from[1]) / radiusCells;
  const count = most ? Math.ceil(Math.max(((strength / 100) * seconds) / most, radii / MAX_PATH, 1)) : 1;
  const along = (done: number): CellPoint => [mix(from[0], to[0], done / count), mix(from[1], to[1], done / count)];
  for (let done = 0; done < count; done++) {
    yield { ...stroke, from: along(done), to: along(done + 1), seconds: seconds / count };
  }
}

/** The share of their full rates at which brushes work. On a wide map, a radius is far more than any height. */
export function brushPace(grid: Grid, { reliefM }: MapScale): number {
  const sideM = meanCellSizeM(grid) * Math.max(grid.width, grid.height);
  return Math.min(Math.max(reliefM, LEAST_RELIEF_M) / (FULL_RATE_STEEPNESS * sideM), 1);
}

/** On a map that wraps, the stroke and its copies a map's width to either side. */
export function copiesOf({ width }: Grid, stroke: Stroke, wrap: boolean): Stroke[] {
  const { from, to = from } = stroke;
  const turns = Math.floor((from[0] + 0.5) / width);
  if (!wrap) return [stroke];
  return [0, -1, 1].map((turn) => {
    const east = (turn - turns) * width;
    return { ...stroke, from: [from[0] + east, from[1]], to: [to[0] + east, to[1]] };
  });
}

/** Undefined when the stroke misses the map. */
export function planDab(
  grid: Grid,
  { tool, radiusCells, strength, from, to = from, seconds, invert, levelM = 0 }: Stroke,
  seaLevel: number,
  { pace = 1, wrap = false } = {},
): DabPlan | undefined {
  const radiusM = radiusCells * meanCellSizeM(grid);
  const radiiPerCell = grid.cellSizeM.map((side) => side / radiusM);
  const spans = [0, 1].map((axis): [number, number] => [
    Math.ceil(Math.min(from[axis], to[axis]) - 1 / radiiPerCell[axis]),
    Math.floor(Math.max(from[axis], to[axis]) + 1 / radiiPerCell[axis]) + 1,
  ]);
  const [[left, right], [top, bottom]] = [grid.width, grid.height].map((cells, axis) =>
    spans[axis].map((edge) => clamp(edge, 0, cells)),
  );
  if (left >= right || top >= bottom) return undefined;

  const path = from.map((start, axis) => (to[axis] - start) * radiiPerCell[axis]);
  const effort = (strength / 100) * seconds;
  const depthM = Math.min(
    effort * pace * radiusM * (GROWTH_RATES[tool] ?? GROUND_RATE),
    tool === 'rain' ? MAX_DAB_M : 2 * MAX_HEIGHT_M,
  );
  const closing = CLOSING_RATES[tool];
  const opposite = tool === 'raise' ? 'lower' : tool === 'lower' ? 'raise' : tool;
  const used = invert ? opposite : tool;
  return {
    effort,
    columns: spans[0],
    heightM: pace * radiusM,
    rect: { x: left, y: top, width: right - left, height: bottom - top },
    p: {
      start: from.map(Math.floor),
      startOffset: from.map((start) => start - Math.floor(start)),
      path,
      radiiPerCell,
      tool: DAB_TOOLS[used as keyof typeof DAB_TOOLS] ?? 0,
      amount: closing ? effort * closing : depthM * GROUND_UNITS_PER_M,
      reach: Math.max(1, Math.round(radiusCells / 6)),
      level: toGround(levelM),
      seaLevel,
      wrap: Number(wrap),
    },
  };
}
