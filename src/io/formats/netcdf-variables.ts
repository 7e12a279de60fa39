/** The variables of a NetCDF file, whether it is classic or version 4, which is HDF5. */
import type { Rect } from '../../core/grid.ts';
import { viewOf } from './png-chunks.ts';
import { sampledRows, startsWith } from './raster.ts';

export interface Variable {
  readonly name: string;
  /** The names of its dimensions, the slowest first. */
  readonly dimensions: readonly string[];
  readonly shape: readonly number[];
  /** A text, or the first number of a list. */
  attribute(name: string): string | number | undefined;
  /** Of a variable with one dimension. */
  values(): number[];
  /** Of its first slice, with the last two dimensions as rows and columns. */
  rows(window: Rect): Iterable<Float32Array>;
}

const HDF5 = '\x89HDF\r\n';
/** Rows are taken from HDF5 in bands of about this many cells, so that few of its chunks are unpacked twice. */
const BAND_CELLS = 2 ** 24;
const CLASSIC_TYPES: Readonly<Record<string, readonly [bytes: number, get: (view: DataView, at: number) => number]>> = {
  byte: [1, (view, at) => view.getInt8(at)],
  short: [2, (view, at) => view.getInt16(at)],
  int: [4, (view, at) => view.getInt32(at)],
  float: [4, (view, at) => view.getFloat32(at)],
  double: [8, (view, at) => view.getFloat64(at)],
};

export function isNetCdf(bytes: Uint8Array): boolean {
  return ['CDF\x01', 'CDF\x02', HDF5].some((signature) => startsWith(bytes, signature));
}

function firstOf(value: unknown): string | number | undefined {
  const first = typeof value === 'object' && value !== null ? Object.values(value)[0] : value;
  return typeof first === 'string' || first === undefined ? first : Number(first);
}

/** The library reads the header. Its reader of values makes a list of the whole variable, so they are read in place. */
async function classicVariables(bytes: Uint8Array): Promise<Variable[]> {
  const { NetCDFReader } = await import('netcdfjs');
  const { variables, dimensions, recordDimension } = new NetCDFReader(bytes);
  const view = viewOf(bytes);
  return variables.map((variable) => {
    const attributes: readonly { name: string; value: unknown }[] = variable.attributes;
    const shape = variable.dimensions.map((id) => dimensions[id].size || recordDimension.length);
    const [size, get] = CLASSIC_TYPES[variable.type] ?? CLASSIC_TYPES.byte;
    const width = shape[shape.length - 1];
    const rowBytes = variable.record && shape.length === 2 ? (recordDimension.recordStep ?? 0) : size * width;
    const stride = variable.record && shape.length === 1 ? (recordDimension.recordStep ?? 0) : size;
    const at = (cell: number): number =>
      get(view, variable.offset + Math.floor(cell / width) * rowBytes + (cell % width) * stride);
    return {
      name: variable.name,
      dimensions: variable.dimensions.map((id) => dimensions[id].name),
      shape,
      attribute: (name) => firstOf(attributes.find((attribute) => attribute.name === name)?.value),
      values: () => Array.from({ length: width }, (_, i) => at(i)),
      rows: (window) => sampledRows(width, window, at),
    };
  });
}

async function hdf5Variables(bytes: Uint8Array): Promise<Variable[]> {
  const { default: h5 } = await import('h5wasm');
  const library = await h5.ready;
  library.activate_throwing_error_handler();
  const path = `/${crypto.randomUUID()}.nc`;
  /** The library holds the file only while `use` runs, so that nothing needs closing later. */
  const withFile = <T>(use: (file: InstanceType<typeof h5.File>) => T): T => {
    library.FS.writeFile(path, bytes, { canOwn: true } as object);
    let file: InstanceType<typeof h5.File> | undefined;
    try {
      file = new h5.File(path, 'r');
      return use(file);
    } finally {
      file?.close();
      library.FS.unlink(path);
    }
  };
  const slice = (name: string, ranges: [number, number][]): ArrayLike<number> =>
    withFile((file) => (file.get(name) as InstanceType<typeof h5.Dataset>).slice(ranges) as ArrayLike<number>);

  return withFile((file) =>
    file.keys().flatMap((name): Variable[] => {
      const dataset = file.get(name);
      if (!(dataset instanceof h5.Dataset)) return [];
      const shape = dataset.shape ?? [];
      const attributes = new Map(
        Object.entries(dataset.attrs)
          .filter(([key]) => !/_LIST$/.test(key))
          .map(([key, attribute]) => [key, firstOf(attribute.value)]),
      );
      // A dimension with no coordinates is stored as an empty variable.
      if (/not a netCDF variable/.test(String(attributes.get('NAME')))) return [];
      function* rows({ x, y, width, height }: Rect): Generator<Float32Array> {
        const bandRows = Math.ceil(BAND_CELLS / width);
        const leading = shape.slice(2).map((): [number, number] => [0, 1]);
        for (let top = y; top < y + height; top += bandRows) {
          const end = Math.min(top + bandRows, y + height);
          const band = Float32Array.from(slice(name, [...leading, [top, end], [x, x + width]]));
          for (let start = 0; start < band.length; start += width) yield band.subarray(start, start + width);
        }
      }
      return [
        {
          name,
          dimensions: shape.map((_, axis) => dataset.get_attached_scales(axis)[0]?.slice(1) ?? name),
          shape,
          attribute: (key) => attributes.get(key),
          values: () => Array.from(slice(name, [[0, shape[0]]]), Number),
          rows,
        },
      ];
    }),
  );
}

export function readVariables(bytes: Uint8Array): Promise<Variable[]> {
  return startsWith(bytes, HDF5) ? hdf5Variables(bytes) : classicVariables(bytes);
}
