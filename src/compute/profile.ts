import { bytesMovedPerCell, type Kernel } from './pass.ts';

export interface PassTime {
  readonly name: string;
  dispatches: number;
  ms: number;
  /** Undefined for a kernel that reaches word arrays, whose traffic depends on the map. */
  bytes?: number;
}

/** Where a backend's time goes, pass by pass. */
export class Profile {
  readonly passes = new Map<string, PassTime>();

  add(pass: Kernel, cells: number, ms: number): void {
    const row = this.passes.get(pass.name) ?? { name: pass.name, dispatches: 0, ms: 0 };
    this.passes.set(pass.name, row);
    row.dispatches++;
    row.ms += ms;
    if (!pass.words) row.bytes = (row.bytes ?? 0) + cells * bytesMovedPerCell(pass);
  }
}
