import { grownRect, isWhole, type Rect, type Size, wholeRect } from '../../core/grid.ts';
import type { TileActivity } from '../field.ts';
import type { Allocation } from './memory.ts';
import type { CommandRecorder } from './recorder.ts';
import { TILE } from './tiles.ts';

const { TILE_WIDTH, TILE_HEIGHT } = TILE;

export function activityBytes({ width, height }: Size): number {
  return 4 * Math.ceil(width / TILE_WIDTH) * Math.ceil(height / TILE_HEIGHT);
}

/**
 * A stamp a tile: twice the last tick in which a cell in it or beside it was stirred, plus one if that left it restless.
 * It is 0 if the tile has been woken since.
 */
export class GpuActivity implements TileActivity {
  /** Spares clearing the words again. */
  allAwake = true;

  constructor(
    readonly size: Size,
    readonly buffer: Allocation<GPUBuffer>,
    private readonly recorder: CommandRecorder,
    private readonly release: () => void,
  ) {}

  wake(changed: Rect = wholeRect(this.size)): void {
    if (this.allAwake) return;
    const { size, recorder, buffer } = this;
    const { x, y, width, height } = grownRect(size, changed, 1);
    this.allAwake = isWhole(size, { x, y, width, height });
    if (this.allAwake) {
      recorder.commands.clearBuffer(buffer.resource);
      return;
    }
    const across = Math.ceil(size.width / TILE_WIDTH);
    const spans = [[Math.floor(x / TILE_WIDTH), Math.ceil((x + width) / TILE_WIDTH)]];
    // The map may wrap.
    if (changed.x === 0) spans.push([across - 1, across]);
    if (changed.x + changed.width === size.width) spans.push([0, 1]);
    for (let row = Math.floor(y / TILE_HEIGHT); row * TILE_HEIGHT < y + height; row++) {
      for (const [first, end] of spans)
        recorder.commands.clearBuffer(buffer.resource, 4 * (row * across + first), 4 * (end - first));
    }
  }

  destroy(): void {
    this.allAwake = true;
    this.release();
  }
}
