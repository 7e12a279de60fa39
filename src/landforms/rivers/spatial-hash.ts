/** Lists of the pieces of curves in each square of a map, as a hash table in typed arrays. */
const WORDS = 3;
const [SQUARE, PIECE, EARLIER] = [0, 1, 2];

export class SpatialHash {
  /** By hash, the newest entry. Entry 0 stands for none. */
  private readonly newest: Int32Array;
  private readonly shift: number;
  private entries: Int32Array;
  private end = WORDS;

  constructor(pieces: number) {
    this.shift = Math.clz32(Math.max(pieces, 2));
    this.newest = new Int32Array(2 ** (32 - this.shift));
    this.entries = new Int32Array(WORDS * (2 * pieces + 1));
  }

  add(square: number, piece: number): void {
    if (this.end === this.entries.length) {
      const larger = new Int32Array(2 * this.end);
      larger.set(this.entries);
      this.entries = larger;
    }
    const { entries, newest, end } = this;
    const bucket = this.bucketOf(square);
    entries[end + SQUARE] = square;
    entries[end + PIECE] = piece;
    entries[end + EARLIER] = newest[bucket];
    newest[bucket] = end;
    this.end += WORDS;
  }

  /** The pieces of a square that pass a test, in the order that they were added. */
  find(square: number, passes: (piece: number) => boolean): number[] {
    const { entries } = this;
    const found: number[] = [];
    for (let entry = this.newest[this.bucketOf(square)]; entry > 0; entry = entries[entry + EARLIER]) {
      if (entries[entry + SQUARE] === square && passes(entries[entry + PIECE])) found.push(entries[entry + PIECE]);
    }
    return found.reverse();
  }

  private bucketOf(square: number): number {
    return Math.imul(square, 0x9e3779b1) >>> this.shift;
  }
}
