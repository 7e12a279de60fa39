declare module 'delatin' {
  export default class Delatin {
    constructor(data: Float32Array, width: number, height: number);
    readonly data: Float32Array;
    readonly width: number;
    /** A column and a row for each vertex. */
    readonly coords: number[];
    readonly triangles: number[];
    refine(): void;
    getMaxError(): number;
    heightAt(x: number, y: number): number;
  }
}
