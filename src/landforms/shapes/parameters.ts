import { MAX_HEIGHT_M } from '../../core/heightmap.ts';
import type { MapScale, NumberParameter, ParameterTable } from '../../domain/parameters.ts';

export function lengthParameter(
  label: string,
  help: string,
  usual: NumberParameter['default'],
  min = 0.01,
): NumberParameter {
  return { label, unit: 'm', min, max: 100_000_000, wide: true, default: usual, help };
}

export function heightParameter(label: string, help: string, usual: NumberParameter['default'] = 0): NumberParameter {
  return { label, unit: 'm', min: -MAX_HEIGHT_M, max: MAX_HEIGHT_M, wide: true, default: usual, help };
}

const share =
  (part: number) =>
  ({ extentM }: MapScale): number =>
    part * extentM;

const ravinesPercent = {
  label: 'Ravines',
  unit: '%',
  min: 0,
  max: 100,
  default: 60,
  help: 'How deeply its sides are cut.',
} as const;

const levelM = heightParameter('Level', 'Its height above the map’s zero.');

/** The keys of each shape, beside its points. */
export const SHAPE_TABLES = {
  ridge: {
    widthM: lengthParameter('Width', 'From foot to foot. A high ridge spreads up to half as far again.', share(0.2)),
    ravinesPercent,
  },
  valley: {
    widthM: lengthParameter('Width', 'From rim to rim. A deep valley spreads up to twice as far.', share(0.15)),
    floorPercent: {
      label: 'Floor',
      unit: '%',
      min: 0,
      max: 90,
      default: 25,
      help: 'The share of its width that is level.',
    },
    ravinesPercent,
  },
  plateau: { levelM, ravinesPercent },
  lake: {
    levelM,
    depthM: {
      ...lengthParameter(
        'Depth',
        'At its deepest. Its bed stays above the sea.',
        ({ extentM }) => Math.min(extentM / 250, 100),
        0.1,
      ),
      max: 3000,
    },
    ravinesPercent,
  },
  road: {
    widthM: lengthParameter('Width', 'Of its bed, which is never less than a cell and a half.', share(0.002)),
    maxGradePercent: {
      label: 'Greatest grade',
      unit: '%',
      min: 0.1,
      max: 100,
      wide: true,
      default: 8,
      help: 'It is cut and banked until it is no steeper than this.',
    },
  },
} as const satisfies Record<string, ParameterTable>;

export type ShapeKind = keyof typeof SHAPE_TABLES;
