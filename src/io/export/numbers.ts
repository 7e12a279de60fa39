/** The numbers to type into each target. */
import { meanCellSizeM, sameSize } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { TOP_CODE } from '../formats/height-codes.ts';
import { spanM } from './layout.ts';
import type { ExportPlan } from './plan.ts';
import { CITY_SEA_M, CITY_SIDE_M, GODOT_SPACING, HEIGHT_FORMATS, type TargetName, targetOf } from './targets.ts';

export type Row = readonly [label: string, value: string];

/** As a field takes it: no separators, and enough digits for a 16-bit code. */
export function formatForInput(value: number): string {
  return String(Number(value.toPrecision(8)));
}

/** Unreal and Unity divide a code by 65536, so their range is one code taller than ours. */
function engineRangeM({ rangeM: [low, high] }: ExportPlan): number {
  return ((high - low) * (TOP_CODE + 1)) / TOP_CODE;
}

function tileSpanM({ layout: { grid, tiles } }: ExportPlan): number[] {
  return spanM({ ...tiles[0], cellSizeM: grid.cellSizeM });
}

/** A grid with a vertex for each sample. The tiles of the last column and row may be smaller. */
function blenderGrids({ layout: { grid, tiles } }: ExportPlan, lowM: number): Row[] {
  const [first, last] = [tiles[0], tiles[tiles.length - 1]];
  const [x, y] = spanM({ ...first, cellSizeM: grid.cellSizeM }).map(formatForInput);
  const cuts = `X Subdivisions ${first.width - 1}, Y Subdivisions ${first.height - 1}`;
  const rows: Row[] = [['Grid', `X ${x} m, Y ${y} m, ${cuts}, Generate UVs, Location Z ${formatForInput(lowM)} m`]];
  if (tiles.length === 1) return rows;
  if (!sameSize(first, last)) {
    const [lastX, lastY] = spanM({ ...last, cellSizeM: grid.cellSizeM }).map(formatForInput);
    rows.push([
      'Last tiles',
      `x${last.column} has X ${lastX} m, X Subdivisions ${last.width - 1}; y${last.row} has Y ${lastY} m, Y Subdivisions ${last.height - 1}`,
    ]);
  }
  // The whole is centred, as its mesh and its points are.
  const [west, north] = spanM(grid).map((sideM) => formatForInput(sideM / 2));
  return [
    ...rows,
    ['Tile location', `X = x × ${x} + half its own X − ${west}, Y = ${north} − (y × ${y} + half its own Y)`],
  ];
}

const OWN_ROWS: Readonly<Record<TargetName, (plan: ExportPlan) => Row[]>> = {
  unreal: (plan) => [
    ['Scale X and Y', formatForInput(100 * plan.layout.grid.cellSizeM[0])],
    ['Scale Z', formatForInput((engineRangeM(plan) * 100) / 512)],
    ['Location Z', `${formatForInput(100 * (plan.rangeM[0] + engineRangeM(plan) / 2))} cm`],
  ],
  unity(plan) {
    const [x, z] = tileSpanM(plan).map(formatForInput);
    const { tiles } = plan.layout;
    const [low] = plan.rangeM.map(formatForInput);
    return [
      ['Import Raw', `Depth Bit 16, Resolution ${tiles[0].width}, Byte Order Windows, Flip Vertically off`],
      ['Terrain Width', x],
      ['Terrain Length', z],
      ['Terrain Height', formatForInput(engineRangeM(plan))],
      ['Position Y', low],
      ...(tiles.length > 1 ? [['Position X, Z', 'X × Width, Z × Length'] as const] : []),
    ];
  },
  godot({ layout, format, rangeM }) {
    const cellM = meanCellSizeM(layout.grid);
    const spacing = clamp(cellM, GODOT_SPACING.least, GODOT_SPACING.most);
    const scaled = `One Godot unit is ${formatForInput(cellM / spacing)} m, since Vertex Spacing must be from ${GODOT_SPACING.least} to ${GODOT_SPACING.most}. Import Scale keeps the slopes`;
    return [
      ['Vertex Spacing', formatForInput(spacing)],
      ['Importer', `Import Scale ${formatForInput(spacing / cellM)}, Height Offset 0`],
      ...(spacing === cellM ? [] : [['World scale', scaled] as const]),
      ...(format === 'r16' ? [['R16 Range', rangeM.map(formatForInput).join(', ')] as const] : []),
    ];
  },
  blender(plan) {
    const [low, high] = plan.format === 'png' ? plan.rangeM : [0, 1];
    return [
      ...blenderGrids(plan, low),
      ['Displace', `Coordinates UV, Direction Z, Strength ${formatForInput(high - low)}, Midlevel 0`],
      ['Image texture', 'Color Space Non-Color, Extension Extend, Interpolation off, Clamp off'],
    ];
  },
  cities: ({ rangeM: [low, high] }) => [
    ['Height scale', `${formatForInput(high - low)} m`],
    ['Our 0 m lies at', `${formatForInput(-low)} m`],
    ['Sea level', `${CITY_SEA_M} m, which is our ${formatForInput(Number((low + CITY_SEA_M).toFixed(4)))} m`],
    ['Playable area', `${CITY_SIDE_M} m a side`],
  ],
  gis({ layout: { grid } }) {
    const keys = grid.georeference?.geoKeys;
    const code = keys?.ProjectedCSTypeGeoKey ?? keys?.GeographicTypeGeoKey;
    const unnamed = (grid.georeference?.frame ?? 'local') === 'local' ? 'none: local coordinates' : 'as in the GeoTIFF';
    return [['Coordinate system', code && code !== 32767 ? `EPSG:${code}` : unnamed]];
  },
};

export function numbersOf(plan: ExportPlan): Row[] {
  const { layout, format, rangeM, rowOrder, target } = plan;
  const { grid, size, tiles } = layout;
  const last = tiles[tiles.length - 1];
  const [low, high] = rangeM.map(formatForInput);
  const edges = last.x % tiles[0].width === 0 && last.y % tiles[0].height === 0 ? 'sharing no edge' : 'sharing edges';
  const names = target === 'unity' ? 'named _X_Z, and _0_0 is the south-west one' : 'x0_y0 is the north-west one';
  const tiling = `${last.column + 1} × ${last.row + 1} of ${tiles[0].width} × ${tiles[0].height}, ${edges}; ${names}`;
  return [
    ['Size', `${size.width} × ${size.height} samples`],
    ...(tiles.length > 1 ? [['Tiles', tiling] as const] : []),
    ['Cell size', `${grid.cellSizeM.map(formatForInput).join(' × ')} m`],
    [
      'Height range',
      HEIGHT_FORMATS[format].coded
        ? `${low} to ${high} m, as codes 0 to ${TOP_CODE}`
        : `${low} to ${high}, in real metres`,
    ],
    ['Row order', rowOrder === 'north-first' ? 'north first' : 'south first'],
    ...(target ? OWN_ROWS[target](plan) : []),
  ];
}

/** The text file that goes with an export. */
export function notesOf(plan: ExportPlan, warnings: readonly string[], withHeights = true): string {
  const rows: Row[] = [
    ['For', targetOf(plan.target).label],
    ...(withHeights ? [['Heights', HEIGHT_FORMATS[plan.format].label] as const] : []),
    ...numbersOf(plan),
  ];
  return `${[...rows.map(([label, value]) => `${label}: ${value}`), ...warnings].join('\n')}\n`;
}
