/**
 * GDAL as WebAssembly, loaded on first use. It sees only the files that it is handed, in memory. The package's own
 * wrapper is not used, because it takes over a worker's messages and resolves paths against the working directory.
 */
import { loadGdalFile } from '#gdal-files';
import { InputError } from '../../core/errors.ts';
import type { Size } from '../../core/grid.ts';
import type { InputFile, Pair } from './raster.ts';

type Argument = number | string;

interface Emscripten {
  readonly ENV: Record<string, string>;
  readonly FS: {
    mkdir(path: string): void;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array;
    writeFile(path: string, bytes: Uint8Array, options: { canOwn: boolean }): void;
    unlink(path: string): void;
  };
  ccall(name: string, returns: string | null, types: string[], values: Argument[]): Argument;
  getValue(pointer: number, type: string): number;
  setValue(pointer: number, value: number, type: string): void;
  stringToUTF8(text: string, pointer: number, most: number): void;
  _malloc(bytes: number): number;
  _free(pointer: number): void;
}

const FOLDER = '/files';
const OUTPUT = `${FOLDER}/output`;
const OPEN_RASTER_VERBOSELY = 0x42;
const FAILURE = 3;
const LONGITUDE_FIRST = 0;

export interface Dataset extends Size {
  readonly bands: number;
  /** The coordinate system as WKT, or nothing. */
  readonly wkt: string;
  /** The file that `gdal_translate` writes with these arguments, or its side file with the extension `side`. */
  translate(args: readonly string[], side?: string): Uint8Array;
}

export class Gdal {
  constructor(private readonly module: Emscripten) {
    this.call('GDALAllRegister');
  }

  /** A file's path in the arguments of `translate`. */
  static pathOf(name: string): string {
    return `${FOLDER}/${name}`;
  }

  /** Opens the first of `files` with one of `drivers`. The dataset lasts only as long as `use` runs. */
  open<T>(files: readonly InputFile[], drivers: readonly string[], use: (dataset: Dataset) => T): T {
    const { FS } = this.module;
    let handle = 0;
    try {
      for (const { name, bytes } of files) FS.writeFile(Gdal.pathOf(name), bytes, { canOwn: true });
      const path = Gdal.pathOf(files[0].name);
      handle = this.withList(drivers, (list) => this.checked('GDALOpenEx', path, OPEN_RASTER_VERBOSELY, list, 0, 0));
      return use({
        width: this.call('GDALGetRasterXSize', handle),
        height: this.call('GDALGetRasterYSize', handle),
        bands: this.call('GDALGetRasterCount', handle),
        wkt: this.text('GDALGetProjectionRef', handle),
        translate: (args, side) => this.translate(handle, args, side),
      });
    } finally {
      if (handle) this.call('GDALClose', handle);
      for (const name of FS.readdir(FOLDER)) if (!/^\.\.?$/.test(name)) FS.unlink(Gdal.pathOf(name));
    }
  }

  /** From a system's coordinates to longitude and latitude on WGS 84. It gives NaN beyond the projection. */
  toLongitudeLatitude(wkt: string): (position: Pair) => Pair {
    const systems = [wkt, 'EPSG:4326'].map((definition) => {
      const system = this.call('OSRNewSpatialReference', 0);
      this.call('OSRSetFromUserInput', system, definition);
      this.call('OSRSetAxisMappingStrategy', system, LONGITUDE_FIRST);
      return system;
    });
    const transformation = this.call('OCTNewCoordinateTransformation', ...systems);
    for (const system of systems) this.call('OSRDestroySpatialReference', system);
    if (!transformation) throw new Error('it is not a known one');
    const { module } = this;
    const x = module._malloc(16);
    const y = x + 8;
    return (position) => {
      module.setValue(x, position[0], 'double');
      module.setValue(y, position[1], 'double');
      const done = this.call('OCTTransform', transformation, 1, x, y, 0);
      return done ? [module.getValue(x, 'double'), module.getValue(y, 'double')] : [NaN, NaN];
    };
  }

  private translate(source: number, args: readonly string[], side?: string): Uint8Array {
    const options = this.withList(args, (list) => this.checked('GDALTranslateOptionsNew', list, 0));
    try {
      this.call('GDALClose', this.checked('GDALTranslate', OUTPUT, source, options, 0));
      if (this.call('CPLGetLastErrorType') >= FAILURE) throw this.lastError();
      return this.module.FS.readFile(side ? `${OUTPUT}.${side}` : OUTPUT);
    } finally {
      this.call('GDALTranslateOptionsFree', options);
    }
  }

  private call(name: string, ...values: Argument[]): number {
    const types = values.map((value) => typeof value);
    return this.module.ccall(name, 'number', types, values) as number;
  }

  private text(name: string, ...values: number[]): string {
    return this.module.ccall(name, 'string', ['number'], values) as string;
  }

  /** For a function that returns null when it fails. */
  private checked(name: string, ...values: Argument[]): number {
    this.call('CPLErrorReset');
    const result = this.call(name, ...values);
    if (!result) throw this.lastError();
    return result;
  }

  private lastError(): InputError {
    const message = this.text('CPLGetLastErrorMsg').replaceAll(`${FOLDER}/`, '').replace(/\s+/g, ' ');
    return new InputError(message.trim().replace(/\.$/, '') || 'GDAL gives no reason');
  }

  /** Lends a null-terminated list of C strings. */
  private withList<T>(texts: readonly string[], use: (list: number) => T): T {
    const { module } = this;
    const pointers = texts.map((text) => {
      const most = 4 * text.length + 1;
      const pointer = module._malloc(most);
      module.stringToUTF8(text, pointer, most);
      return pointer;
    });
    const list = module._malloc(4 * (texts.length + 1));
    for (const [i, pointer] of [...pointers, 0].entries()) module.setValue(list + 4 * i, pointer, 'i32');
    try {
      return use(list);
    } finally {
      for (const pointer of [...pointers, list]) module._free(pointer);
    }
  }
}

async function start(): Promise<Gdal> {
  const [{ default: create }, wasmBinary, data] = await Promise.all([
    import('gdal3.js/build/package/gdal3WebAssembly.js'),
    loadGdalFile('wasm'),
    loadGdalFile('data'),
  ]);
  const prepare = ({ ENV, FS }: Emscripten): void => {
    Object.assign(ENV, { PROJ_LIB: '/usr/share/proj', GDAL_DATA: '/usr/share/gdal' });
    FS.mkdir(FOLDER);
  };
  const quiet = (): void => {};
  const settings = { wasmBinary, getPreloadedPackage: () => data, preRun: [prepare], print: quiet, printErr: quiet };
  return new Gdal((await create(settings)) as Emscripten);
}

let loading: Promise<Gdal> | undefined;

export function loadGdal(): Promise<Gdal> {
  loading ??= start().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
