/**
 * Polygons along the edges of a set of cells, valid under the OGC's rules. Each is a piece whose cells share sides, so
 * its interior is connected. Where a piece meets itself at a corner, the dry cells there lie in different rings, and a
 * ring that keeps to its dry cell never touches itself.
 */
import type { CellPoint, Size } from '../core/grid.ts';

/** Closed rings, the shore and then any islands. With north up, the water is on their left. */
export type Polygon = readonly (readonly CellPoint[])[];

/** West, south, east, north: each is a left turn from the one before. */
const HEADING_X = [-1, 0, 1, 0];
const HEADING_Y = [0, 1, 0, -1];
const WAITING = 1;
const IN_PIECE = 2;
/** In the piece, and its north side is in a ring. */
const TRACED = 3;

/** Pieces do not join across a wrapped seam, so no polygon spans it. */
export class Outliner {
  private readonly marks: Uint8Array;
  private readonly piece: Int32Array;

  constructor(private readonly size: Size) {
    this.marks = new Uint8Array(size.width * size.height);
    this.piece = new Int32Array(size.width * size.height);
  }

  outline(cells: Int32Array): Polygon[] {
    const { marks } = this;
    const { width } = this.size;
    const polygons: Polygon[] = [];
    for (let i = 0; i < cells.length; i++) marks[cells[i]] = WAITING;
    for (let i = 0; i < cells.length; i++) {
      if (marks[cells[i]] !== WAITING) continue;
      const piece = this.gather(cells[i]);
      // The north side of the first cell in reading order is on the shore.
      let first = piece[0];
      for (let j = 1; j < piece.length; j++) if (piece[j] < first) first = piece[j];
      const rings = [this.trace(first)];
      for (let j = 0; j < piece.length; j++) {
        const cell = piece[j];
        if (marks[cell] === IN_PIECE && (cell < width || marks[cell - width] < IN_PIECE)) rings.push(this.trace(cell));
      }
      for (let j = 0; j < piece.length; j++) marks[piece[j]] = 0;
      polygons.push(rings);
    }
    return polygons;
  }

  private markAt(x: number, y: number): number {
    const { width, height } = this.size;
    return x < 0 || y < 0 || x >= width || y >= height ? 0 : this.marks[y * width + x];
  }

  private gather(seed: number): Int32Array {
    const { marks, piece } = this;
    const { width } = this.size;
    let count = 0;
    piece[count++] = seed;
    marks[seed] = IN_PIECE;
    const add = (cell: number): void => {
      marks[cell] = IN_PIECE;
      piece[count++] = cell;
    };
    for (let next = 0; next < count; next++) {
      const cell = piece[next];
      if (marks[cell - 1] === WAITING && cell % width > 0) add(cell - 1);
      if (cell + width < marks.length && marks[cell + width] === WAITING) add(cell + width);
      if (marks[cell + 1] === WAITING && (cell + 1) % width > 0) add(cell + 1);
      if (cell >= width && marks[cell - width] === WAITING) add(cell - width);
    }
    return piece.subarray(0, count);
  }

  /** Sets off westwards along the north side of `start`, and keeps only the corners. */
  private trace(start: number): CellPoint[] {
    const { width } = this.size;
    const ring: CellPoint[] = [];
    let [x, y, heading] = [start % width, (start / width) | 0, 0];
    do {
      if (heading === 0) this.marks[y * width + x] = TRACED;
      const right = (heading + 3) & 3;
      const [cornerX, cornerY] = [HEADING_X[heading] + HEADING_X[right], HEADING_Y[heading] + HEADING_Y[right]];
      if (this.markAt(x + cornerX, y + cornerY) >= IN_PIECE) {
        ring.push([x + cornerX / 2, y + cornerY / 2]);
        x += cornerX;
        y += cornerY;
        heading = right;
      } else if (this.markAt(x + HEADING_X[heading], y + HEADING_Y[heading]) >= IN_PIECE) {
        x += HEADING_X[heading];
        y += HEADING_Y[heading];
      } else {
        ring.push([x + cornerX / 2, y + cornerY / 2]);
        heading = (heading + 1) & 3;
      }
    } while (heading !== 0 || y * width + x !== start);
    ring.push(ring[0]);
    return ring;
  }
}
