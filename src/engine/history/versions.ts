/** The states that a map has been in, as a tree, and the ways between them. */
import { isWhole, type Rect, type Size } from '../../core/grid.ts';
import type { PaintLayers } from '../../landforms/brushes/painting.ts';
import type { MapState } from '../state.ts';
import type { CellSnapshot } from './snapshot.ts';
import type { TileDeltas } from './tile-deltas.ts';

/** What the host holds of a map at one moment. */
export interface HostState extends Pick<MapState, 'start' | 'steps' | 'waterways' | 'edits'> {
  readonly paintLayers: PaintLayers;
}

/** How a version differs from its parent: by deltas, or else anywhere within an area. */
export interface Change {
  readonly before: HostState;
  after?: HostState;
  deltas?: TileDeltas;
  readonly area?: Rect;
  /** The area before the change, and after it. */
  earlier?: CellSnapshot;
  later?: CellSnapshot;
}

export interface Version {
  parent?: Version;
  /** What it is the result of. Undefined while it is being made, and if that was given up. */
  made?: Pick<MapState, 'start' | 'steps'>;
  /** Undefined once it has been dropped from the cache. */
  change?: Change;
}

export interface Move {
  readonly change: Change | undefined;
  readonly back: boolean;
}

export function snapshotOf({ change, back }: Move): CellSnapshot | undefined {
  return back ? change?.earlier : change?.later;
}

function lineOf(version: Version): Version[] {
  const line: Version[] = [];
  for (let own: Version | undefined = version; own; own = own.parent) line.push(own);
  return line;
}

export interface Route {
  /** The first of the moves, up to one that is no matter of deltas. That one's area must be kept, to come back by. */
  readonly leaving: readonly Move[];
  /** What must be done. All that comes before a snapshot of the whole map is left out. */
  readonly moves: readonly Move[];
}

/** Undefined if something that it needs is not in the cache. */
export function routeBetween(grid: Size, from: Version, to: Version): Route | undefined {
  const [up, down] = [lineOf(from), lineOf(to)];
  const joined = up.at(-1) === down.at(-1);
  while (up.length > 0 && up.at(-1) === down.at(-1)) for (const line of [up, down]) line.pop();
  const moves = [
    ...up.map(({ change }) => ({ change, back: true })),
    ...(joined ? [] : [{ change: undefined, back: true }]),
    ...down.toReversed().map(({ change }) => ({ change, back: false })),
  ];
  const jump = moves.findLastIndex((move) => snapshotOf(move) && isWhole(grid, move.change?.area as Rect));
  const needed = moves.slice(Math.max(jump, 0));
  if (!needed.every((move) => (move.change?.area ? snapshotOf(move) : move.change))) return undefined;
  const first = moves.findIndex(({ change, back }) => !back || !change || change.area);
  const keeps = first >= 0 && first <= jump && moves[first].back && moves[first].change?.area;
  return { leaving: keeps ? moves.slice(0, first + 1) : [], moves: needed };
}
