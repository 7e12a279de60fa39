import type { Rect } from '../core/grid.ts';
import { FOOT_M, type GeoKeys, mapUnitM, numberKey, US_SURVEY_FOOT_M, unitLengthM } from './georeference.ts';
import { readPlace } from './geotiff-place.ts';
import { colourPicture, damaged, type Raster, type Scaling, startsWith, transparencyWarnings } from './raster.ts';
import { bandRows, readLayout, type TiffLayout } from './tiff-pixels.ts';
import { readTiffTags, type TiffTags } from './tiff-tags.ts';

const PHOTOMETRIC_GREY = [0, 1];
const PHOTOMETRIC_RGB = 2;
/** Premultiplied and straight. */
const EXTRA_SAMPLE_ALPHA = [1, 2];

/** Classic TIFF and BigTIFF, in both byte orders. */
export function isTiff(bytes: Uint8Array): boolean {
  return ['II*\0', 'MM\0*', 'II+\0', 'MM\0+'].some((signature) => startsWith(bytes, signature));
}

export async function readTiff(bytes: Uint8Array): Promise<Raster> {
  const tags = await readTiffTags(bytes);
  const layout = readLayout(tags, bytes.length);
  const { width, height } = layout;
  const { codes } = layout.type;
  const heightUnitM = statedHeightUnitM(tags);
  const converted = heightUnitM !== undefined && heightUnitM !== 1;
  // Exports hold metres, so they must not inherit a vertical system in feet.
  const geoKeys = converted ? withoutVerticalKeys(tags.geoKeys) : tags.geoKeys;
  const { georeference, southUp, eastFirst } = readPlace(tags, geoKeys, width, height);
  const nodata = readNodata(tags, codes !== undefined);

  const warnings: string[] = [];
  if (converted) warnings.push(`The file's heights are in units of ${heightUnitM.toFixed(4)} m, and were converted.`);
  if (heightUnitM === undefined && georeference?.frame === 'projected' && mapUnitM(geoKeys) < 1) {
    warnings.push(
      'The map is measured in feet but gives no unit for its heights, so they were taken as metres. If they are feet, say so with gdal_edit.py -units ft.',
    );
  }

  const scaling = statedScaling(tags);
  // An unsigned TIFF from a paint or terrain program is a picture, like a PNG.
  const bareCodes = !georeference && codes?.[0] === 0 && !scaling && heightUnitM === undefined;
  const unitM = heightUnitM ?? 1;
  const toMetres = bareCodes
    ? undefined
    : { scale: (scaling?.scale ?? 1) * unitM, offset: (scaling?.offset ?? 0) * unitM };
  return {
    format: georeference ? 'GeoTIFF' : 'TIFF',
    width,
    height,
    rows: (window) => heightRows(bytes, tags, layout, window, warnings),
    southUp,
    eastFirst,
    unitless: !georeference && !codes && !scaling && heightUnitM === undefined,
    codes,
    toMetres,
    nodata,
    georeference,
    warnings,
  };
}

function* heightRows(
  bytes: Uint8Array,
  tags: TiffTags,
  layout: TiffLayout,
  window: Rect,
  warnings: string[],
): Generator<Float32Array> {
  const [photometric = PHOTOMETRIC_GREY[1]] = tags.numbers('PhotometricInterpretation');
  const rgb = photometric === PHOTOMETRIC_RGB && layout.bands >= 3;
  if (!rgb && !PHOTOMETRIC_GREY.includes(photometric)) throw colourPicture('TIFF');
  const greyBands = rgb ? 3 : 1;
  const hasAlpha = layout.bands > greyBands && EXTRA_SAMPLE_ALPHA.includes(tags.numbers('ExtraSamples')[0]);
  if (layout.bands > greyBands && !hasAlpha) {
    warnings.push(`The file has ${layout.bands} bands, and the first was read as heights.`);
  }

  const twins = rgb ? [1, 2].map((band) => bandRows(bytes, layout, band, window)) : [];
  const alphas = hasAlpha ? bandRows(bytes, layout, greyBands, window) : undefined;
  let transparentCells = 0;
  for (const row of bandRows(bytes, layout, 0, window)) {
    for (const twin of twins) {
      const other: Float32Array = twin.next().value;
      if (!other.every((value, x) => Object.is(value, row[x]))) throw colourPicture('TIFF');
    }
    const alpha: Float32Array | undefined = alphas?.next().value;
    for (let x = 0; alpha && x < row.length; x++) {
      if (alpha[x] !== 0) continue;
      row[x] = NaN;
      transparentCells++;
    }
    yield row;
  }
  warnings.push(...transparencyWarnings(transparentCells));
}

/** Cast to the band's type, as the cells were. */
function readNodata(tags: TiffTags, integer: boolean): number | undefined {
  const text = tags.text('GDAL_NODATA');
  if (!text) return undefined;
  if (/nan|ind/i.test(text)) return NaN;
  if (/inf/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const nodata = Number(text.replace(',', '.'));
  if (Number.isNaN(nodata)) throw damaged('TIFF', `its nodata value, “${text.slice(0, 24)}”, is not a number`);
  return integer ? Math.trunc(nodata) : nodata;
}

/** An item about the first band in GDAL's XML tag. */
function bandItem(tags: TiffTags, role: string): string | undefined {
  const items = (tags.text('GDAL_METADATA') ?? '').matchAll(/<Item ([^<>]*)>([^<]*)</g);
  return [...items].find(([, about]) => about.includes('sample="0"') && about.includes(`role="${role}"`))?.[2].trim();
}

function statedScaling(tags: TiffTags): Scaling | undefined {
  const scale = Number(bandItem(tags, 'scale') ?? 1);
  const offset = Number(bandItem(tags, 'offset') ?? 0);
  if (scale === 0 || !Number.isFinite(scale + offset)) throw damaged('TIFF', 'its height scale or offset is not valid');
  return scale === 1 && offset === 0 ? undefined : { scale, offset };
}

function statedHeightUnitM(tags: TiffTags): number | undefined {
  const name = bandItem(tags, 'unittype') ?? '';
  if (/^(m|met(er|re)s?)$/i.test(name)) return 1;
  if (/^(us.survey.f(oo|ee)t|ftus|us-ft|foot_us)$/i.test(name)) return US_SURVEY_FOOT_M;
  if (/^(ft|f(oo|ee)t)$/i.test(name)) return FOOT_M;
  const unit = numberKey(tags.geoKeys, 'VerticalUnitsGeoKey');
  const system = numberKey(tags.geoKeys, 'VerticalCSTypeGeoKey');
  return unit === undefined && system === undefined ? undefined : unitLengthM(unit, system);
}

function withoutVerticalKeys(keys: GeoKeys): GeoKeys {
  return Object.fromEntries(Object.entries(keys).filter(([name]) => !name.startsWith('Vertical')));
}
