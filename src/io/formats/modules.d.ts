declare module 'gdal3.js/build/package/gdal3WebAssembly.js' {
  export default function start(settings: object): Promise<unknown>;
}

declare module 'lerc' {
  interface LercBlock {
    width: number;
    height: number;
    pixels: (Float32Array | Float64Array | Int16Array)[];
    /** 0 in a void. */
    mask: Uint8Array | null | undefined;
    dimCount: number;
  }
  const Lerc: { decode(blob: ArrayBuffer, options: { returnPixelInterleavedDims: boolean }): LercBlock };
  export default Lerc;
}
