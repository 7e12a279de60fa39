/** Where a step's line and handles lie, and what dragging each does. */
import { distance } from '../../api/editing.ts';
import type { Grid, Step } from '../../api/index.ts';
import { cellOf, isShape, lineOf, type Place, placeOf, pointsOf, withPoints } from '../../api/steps.ts';
import type { CellPoint } from '../../core/grid.ts';

export interface Spot {
  readonly cell: CellPoint;
  readonly heightM: number;
}

export interface Handle extends Spot {
  /** A point of the step, the middle between two where a new one can be drawn out, or the whole step. */
  readonly kind: 'point' | 'between' | 'whole';
  /** Of the point that it is, or would become. */
  readonly index: number;
}

type GroundAt = (place: Place) => number;

/** Handles are placed to a tenth of a cell. */
const DIGITS_IN_CELL = 1;

function spotsOf(step: Step, grid: Grid, groundAt: GroundAt): Spot[] {
  const levelM = 'outline' in step ? step.levelM : undefined;
  const drapes = step.type === 'river';
  return pointsOf(step).map((point) => ({
    cell: cellOf(grid, point),
    heightM: levelM ?? (drapes ? undefined : point[2]) ?? groundAt(point),
  }));
}

function middleOf(spots: readonly Spot[]): Spot {
  const mean = (of: (spot: Spot) => number): number => spots.reduce((sum, spot) => sum + of(spot), 0) / spots.length;
  return { cell: [mean(({ cell }) => cell[0]), mean(({ cell }) => cell[1])], heightM: mean(({ heightM }) => heightM) };
}

/** The lines that show where it is. */
export function linesOf(step: Step, grid: Grid, groundAt: GroundAt): Spot[][] {
  const draped = (cell: CellPoint): Spot => ({ cell, heightM: groundAt(placeOf(grid, cell)) });
  if (step.type === 'strokes') return step.strokes.map(({ path }) => path.map((point) => draped(cellOf(grid, point))));
  const spots = spotsOf(step, grid, groundAt);
  if (spots.length < 2) return [];
  const line = lineOf(
    { kind: isShape(step) ? step.type : 'road', points: spots.map(({ cell }) => cell) },
    Math.max(grid.width, grid.height) / 60,
  );
  return [
    line.map((cell) =>
      'outline' in step && step.levelM !== undefined ? { cell, heightM: step.levelM } : draped(cell),
    ),
  ];
}

export function handlesOf(step: Step, grid: Grid, groundAt: GroundAt): Handle[] {
  if (step.type === 'strokes') return [{ ...middleOf(linesOf(step, grid, groundAt).flat()), kind: 'whole', index: 0 }];
  const spots = spotsOf(step, grid, groundAt);
  const points = spots.map((spot, index): Handle => ({ ...spot, kind: 'point', index }));
  if (spots.length < 2) return points;
  const gaps = ('outline' in step ? spots : spots.slice(0, -1)).map((spot, index): Handle => {
    const next = spots[(index + 1) % spots.length];
    return { ...middleOf([spot, next]), kind: 'between', index: index + 1 };
  });
  // On a path it lies to one side, clear of the other handles.
  const [{ cell: first }, { cell: last }, middle] = [spots[0], spots[spots.length - 1], middleOf(spots)];
  const aside: CellPoint = [middle.cell[0] + 0.12 * (last[1] - first[1]), middle.cell[1] - 0.12 * (last[0] - first[0])];
  const whole = 'outline' in step ? middle : { cell: aside, heightM: groundAt(placeOf(grid, aside)) };
  return [...points, ...gaps, { ...whole, kind: 'whole', index: 0 }];
}

/** The step with a handle put down on another cell. Its heights stay. */
export function dragged(step: Step, grid: Grid, { kind, index, cell }: Handle, to: CellPoint): Step {
  if (distance(cell, to) === 0) return step;
  const moved = (point: Place): Place => {
    const [x, y] = cellOf(grid, point);
    return [
      ...placeOf(
        grid,
        [x + to[0] - cell[0], y + to[1] - cell[1]],
        step.type === 'strokes' ? undefined : DIGITS_IN_CELL,
      ),
      ...point.slice(2),
    ];
  };
  if (step.type === 'strokes')
    return { ...step, strokes: step.strokes.map((own) => ({ ...own, path: own.path.map(moved) })) };
  const points = pointsOf(step);
  if (kind !== 'between')
    return withPoints(
      step,
      points.map((point, own) => (kind === 'whole' || own === index ? moved(point) : point)),
    );
  const [a, b] = [points[index - 1], points[index % points.length]];
  const heightM = a[2] === undefined || b[2] === undefined ? [] : [(a[2] + b[2]) / 2];
  return withPoints(step, points.toSpliced(index, 0, [...placeOf(grid, to, DIGITS_IN_CELL), ...heightM]));
}

export function placesOf(grid: Grid, cells: readonly CellPoint[]): Place[] {
  return cells.map((cell) => placeOf(grid, cell, DIGITS_IN_CELL));
}
