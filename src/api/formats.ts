/** Reading heightmaps and their side files, and writing GIS formats. */

export { likelyFiles, mayBeRead } from '../io/formats/file-sets.ts';
export type { Fit } from '../io/formats/gather.ts';
export { type CatchmentFeature, vectorFrame, writeCatchmentsGeoJson } from '../io/formats/geojson.ts';
export { HEIGHT_UNITS, type HeightUnit } from '../io/formats/height-units.ts';
export { joinPieces, type Pieces } from '../io/formats/pieces.ts';
export { ENCODINGS } from '../io/formats/png-encodings.ts';
export {
  type ByteOrder,
  checkFileBytes,
  type InputFile,
  MAX_FILE_SIDE,
  MissingOptionError,
  type Pair,
} from '../io/formats/raster.ts';
export type { ReadOptions, ReadResult } from '../io/formats/read.ts';
export { isSideFileOf, sideKindOf } from '../io/formats/side-names.ts';
export { isSidecar, MAX_SIDECAR_BYTES } from '../io/formats/sidecar.ts';
export { headOf, textOf } from '../io/formats/text.ts';
export { needsPrj, streamPrj } from '../io/formats/text-write.ts';
export { loadZipWriter } from '../io/formats/zip-library.ts';
