import type { Size } from '../../core/grid.ts';

/**
 * The exact distance, in cells, from each cell to the nearest one that is marked: first down the columns, then along
 * each row by the lower envelope of parabolas. Where none is marked, it is more than the grid's diagonal.
 */
export function distanceTo({ width, height }: Size, marks: Uint8Array): Float32Array {
  const far = 2 * (width + height);
  const result = new Float32Array(marks.length);
  for (let i = 0; i < marks.length; i++) result[i] = marks[i] ? 0 : i < width ? far : result[i - width] + 1;
  for (let i = marks.length - width - 1; i >= 0; i--) result[i] = Math.min(result[i], result[i + width] + 1);

  const squares = new Float64Array(width);
  const starts = new Float64Array(width);
  const apexes = new Int32Array(width);
  for (let row = 0; row < marks.length; row += width) {
    let top = -1;
    for (let x = 0; x < width; x++) {
      squares[x] = result[row + x] * result[row + x];
      let start = -Infinity;
      for (; top >= 0; top--) {
        const apex = apexes[top];
        start = (squares[x] + x * x - squares[apex] - apex * apex) / (2 * (x - apex));
        if (start > starts[top]) break;
      }
      apexes[++top] = x;
      starts[top] = start;
    }
    for (let x = width - 1; x >= 0; x--) {
      while (starts[top] > x) top--;
      result[row + x] = Math.sqrt((x - apexes[top]) * (x - apexes[top]) + squares[apexes[top]]);
    }
  }
  return result;
}
