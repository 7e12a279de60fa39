/** The numbers to type into each target. */
import { meanCellSizeM } from '../core/grid.ts';
import { TOP_CODE } from '../formats/height-codes.ts';
import { spanM } from './layout.ts';
import type { Plan } from './plan.ts';
import { CITY_SIDE_M, HEIGHT_FORMATS, type TargetName, targetOf } from './targets.ts';

export type Row = readonly [label: string, value: string];

/** As a field takes it: no separators, and enough digits for a 16-bit code. */
export function typed(value: number): string {
  return String(Number(value.toPrecision(8)));
}

/** Unreal and Unity divide a code by 65536, so their range is one code taller than ours. */
function engineRangeM({ rangeM: [low, high] }: Plan): number {
  return ((high - low) * (TOP_CODE + 1)) / TOP_CODE;
}

function tileSpanM({ layout: { grid, tiles } }: Plan): number[] {
  return spanM({ ...tiles[0], cellSizeM: grid.cellSizeM });
}

const OWN_ROWS: Readonly<Record<TargetName, (plan: Plan) => Row[]>> = {
  unreal: (plan) => [
    ['Scale X and Y', typed(100 * plan.layout.grid.cellSizeM[0])],
    ['Scale Z', typed((engineRangeM(plan) * 100) / 512)],
    ['Location Z', `${typed(100 * (plan.rangeM[0] + engineRangeM(plan) / 2))} cm`],
  ],
  unity(plan) {
    const [x, z] = tileSpanM(plan).map(typed);
    const { tiles } = plan.layout;
    const lastRow = tiles[tiles.length - 1].row;
    const [low] = plan.rangeM.map(typed);
    return [
      ['Import Raw', `Depth Bit 16, Resolution ${tiles[0].width}, Byte Order Windows, Flip Vertically off`],
      ['Terrain Width', x],
      ['Terrain Length', z],
      ['Terrain Height', typed(engineRangeM(plan))],
      ['Position Y', low],
      ...(tiles.length > 1 ? [['Position X, Z', `x × Width, (${lastRow} − y) × Length`] as const] : []),
    ];
  },
  godot: ({ layout, format, rangeM }) => [
    ['Vertex Spacing', typed(meanCellSizeM(layout.grid))],
    ['Importer', 'Import Scale 1, Height Offset 0'],
    ...(format === 'r16' ? [['R16 Range', rangeM.map(typed).join(', ')] as const] : []),
  ],
  blender(plan) {
    const [low, high] = plan.format === 'png' ? plan.rangeM : [0, 1];
    const [x, y] = tileSpanM(plan).map(typed);
    return [
      ['Grid', `X ${x} m, Y ${y} m, Location Z ${typed(low)} m`],
      ['Displace', `Strength ${typed(high - low)}, Midlevel 0, Color Space Non-Color`],
    ];
  },
  cities: ({ rangeM: [low, high] }) => [
    ['Height scale', `${typed(high - low)} m`],
    ['Our 0 m lies at', `${typed(-low)} m`],
    ['Playable area', `${CITY_SIDE_M} m a side`],
  ],
  gis({ layout: { grid } }) {
    const keys = grid.georeference?.geoKeys;
    const code = keys?.ProjectedCSTypeGeoKey ?? keys?.GeographicTypeGeoKey;
    const unnamed = (grid.georeference?.frame ?? 'local') === 'local' ? 'none: local coordinates' : 'as in the GeoTIFF';
    return [['Coordinate system', code && code !== 32767 ? `EPSG:${code}` : unnamed]];
  },
};

export function numbersOf(plan: Plan): Row[] {
  const { layout, format, rangeM, rowOrder, target } = plan;
  const { grid, size, tiles } = layout;
  const last = tiles[tiles.length - 1];
  const [low, high] = rangeM.map(typed);
  const tiling = `${last.column + 1} × ${last.row + 1} of ${tiles[0].width} × ${tiles[0].height}, sharing edges; x0_y0 is the north-west one`;
  return [
    ['Size', `${size.width} × ${size.height} samples`],
    ...(tiles.length > 1 ? [['Tiles', tiling] as const] : []),
    ['Cell size', `${grid.cellSizeM.map(typed).join(' × ')} m`],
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
export function sheetOf(plan: Plan, warnings: readonly string[]): string {
  const rows: Row[] = [
    ['For', targetOf(plan.target).label],
    ['Heights', HEIGHT_FORMATS[plan.format].label],
    ...numbersOf(plan),
  ];
  return `${[...rows.map(([label, value]) => `${label}: ${value}`), ...warnings].join('\n')}\n`;
}
