import { type Rect, unionRect } from '../core/grid.ts';

/** Texels that wait to be baked. A large area is worked off in bands, while a small one, such as a dab, goes first. */
export class DirtyRegions {
  private small?: Rect;
  private large?: Rect;
  /** The row that the next band starts at, and the rows still to do from there, round to the top and on. */
  private row = 0;
  private rowsLeft = 0;

  constructor(private readonly smallTexels: number) {}

  get any(): boolean {
    return this.small !== undefined || this.large !== undefined;
  }

  add(rect: Rect): void {
    if (rect.width <= 0 || rect.height <= 0) return;
    const joined = this.small ? unionRect(this.small, rect) : rect;
    if (joined.width * joined.height <= this.smallTexels) this.small = joined;
    else {
      this.large = this.large ? unionRect(this.large, rect) : rect;
      this.rowsLeft = this.large.height;
    }
  }

  /** What to bake now: all that is small, and about `texels` of the rest. */
  take(texels: number): Rect[] {
    const { small, large } = this;
    this.small = undefined;
    const taken = small ? [small] : [];
    if (!large) return taken;
    const end = large.y + large.height;
    for (let rows = Math.min(Math.ceil(texels / large.width), this.rowsLeft); rows > 0; ) {
      if (this.row < large.y || this.row >= end) this.row = large.y;
      const height = Math.min(rows, end - this.row);
      taken.push({ ...large, y: this.row, height });
      this.row += height;
      this.rowsLeft -= height;
      rows -= height;
    }
    if (this.rowsLeft === 0) this.large = undefined;
    return taken;
  }
}
