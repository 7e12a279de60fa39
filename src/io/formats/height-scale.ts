/** Settles how a file's values become metres: by the caller's options, else by the file, else by a guess. */
import type { Georeference } from '../../core/grid.ts';
import { heightStatistics } from '../../core/heightmap.ts';
import { UNIT_METRE } from './georeference.ts';
import { HEIGHT_UNITS, type HeightUnit, statedUnitM } from './height-units.ts';
import { mapUnitM } from './projection.ts';
import { ALREADY_METRES, type Pair, type Raster, type Scaling, scalingOf } from './raster.ts';

export interface ScaleOptions {
  /** The heights of an integer format's lowest and highest codes, or of the ends of normalised floats. */
  rangeM?: readonly [min: number, max: number];
  /** The unit of the file's heights, in place of any that it states. */
  heightUnit?: HeightUnit;
  /** Metres for each of the file's values, or so many of `heightUnit`, in place of any scale that it states. */
  heightScale?: number;
}

export interface HeightScale {
  readonly scaling: Scaling;
  /** The values that a range applies to. */
  readonly codes?: Pair;
  readonly assumed: { readonly range: boolean; readonly heightUnit?: boolean };
  /** It says that heights are metres, where the map's own keys would say otherwise or leave doubt. */
  readonly georeference?: Georeference;
  readonly warnings: readonly string[];
}

/** No land is higher, so larger codes cannot be metres. */
const MAX_PLAUSIBLE_HEIGHT_M = 9000;
/** Filters leave normalised floats a little outside their ends. */
const UNIT_SLACK = 0.05;

/** 0 to 1, or −1 to 1 as noise has it. */
function normalisedEnds(values: Float32Array): Pair | undefined {
  const { min, max } = heightStatistics(values);
  if (!(min >= -1 - UNIT_SLACK && max <= 1 + UNIT_SLACK)) return undefined;
  return [min < -UNIT_SLACK ? -1 : 0, 1];
}

function inMetres(georeference: Georeference): Georeference {
  const keys = Object.entries(georeference.geoKeys ?? {}).filter(([name]) => !name.startsWith('Vertical'));
  return { ...georeference, geoKeys: Object.fromEntries(keys) };
}

export async function heightScaleOf(
  raster: Raster,
  values: Float32Array,
  placed: Georeference | undefined,
  { rangeM, heightUnit, heightScale }: ScaleOptions,
): Promise<HeightScale> {
  const warnings: string[] = [];
  const fileUnitM = await statedUnitM(raster);
  const given = heightUnit !== undefined || heightScale !== undefined;
  const floats = !raster.codes && (rangeM !== undefined || (raster.unitless && fileUnitM === undefined && !given));
  const ends = floats && (raster.unitless || !raster.cell?.stated) ? normalisedEnds(values) : undefined;
  const codes = ends ?? raster.codes;

  let scaling: Scaling | undefined;
  if (rangeM && codes) scaling = scalingOf(codes, rangeM);
  else if (given || (!ends && (raster.toMetres || fileUnitM !== undefined))) {
    const { scale, offset } = heightScale ? { scale: heightScale, offset: 0 } : (raster.toMetres ?? ALREADY_METRES);
    const unitM = given ? HEIGHT_UNITS[heightUnit ?? 'm'] : (fileUnitM ?? 1);
    scaling = { scale: scale * unitM, offset: offset * unitM };
  }
  const rangeAssumed = scaling === undefined;
  if (!scaling) {
    const decimetres = codes?.[1] === 0xffff && heightStatistics(values).max > MAX_PLAUSIBLE_HEIGHT_M;
    scaling = { scale: decimetres ? 0.1 : 1, offset: 0 };
    warnings.push(
      ends
        ? `The file gives no height range, and its values lie from ${ends[0]} to 1, which were taken as metres. Set the range if that is wrong.`
        : `The file gives no height range, so one code was taken as ${scaling.scale} m. Set the range if that is wrong.`,
    );
  }
  if (rangeM && !codes) {
    warnings.push('The height range was ignored, because the file holds heights and not integer codes.');
  }

  const settled = given || (rangeM !== undefined && codes !== undefined);
  const converted = fileUnitM !== undefined && fileUnitM !== 1;
  if (converted && !settled) {
    warnings.push(`The file's heights are in units of ${Number(fileUnitM.toFixed(4))} m, and were converted.`);
  }
  const inFeet = placed?.frame === 'projected' && (await mapUnitM(placed.geoKeys)) < 1;
  const known = settled || fileUnitM !== undefined || raster.cell?.stated;
  const doubtful = !known && !rangeAssumed && (inFeet || raster.heightUnit !== undefined);
  if (doubtful) {
    const cause = raster.heightUnit
      ? `The file gives the unit of its values as “${raster.heightUnit.slice(0, 24)}”`
      : 'The map is measured in feet but gives no unit for its heights';
    warnings.push(`${cause}, so they were taken as metres. Set the height unit if that is wrong.`);
  }

  let georeference = placed && converted ? inMetres(placed) : placed;
  if (georeference && inFeet && known) {
    georeference = { ...georeference, geoKeys: { ...georeference.geoKeys, VerticalUnitsGeoKey: UNIT_METRE } };
  }
  return {
    scaling,
    codes,
    assumed: { range: rangeAssumed, ...(doubtful && { heightUnit: true }) },
    georeference,
    warnings,
  };
}
