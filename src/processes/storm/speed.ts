import type { Grid } from '../../core/grid.ts';
import { FLOW_UNITS, highFace, lowFace, NEIGHBOUR_X, NEIGHBOUR_Y } from './faces.ts';

export interface Faces {
  readonly axisFlow: Uint32Array;
  readonly diagonalFlow: Uint32Array;
  readonly width: number;
  readonly wrap?: number;
}

/** Fills `flow` with the flow out of a cell towards each neighbour. */
export function loadFlows(
  { axisFlow, diagonalFlow, width, wrap }: Faces,
  x: number,
  y: number,
  flow: Int32Array,
): Int32Array {
  const index = y * width + x;
  const west = x > 0 ? index - 1 : wrap ? index + width - 1 : -1;
  flow[0] = lowFace(axisFlow[index]);
  flow[1] = highFace(axisFlow[index]);
  flow[2] = lowFace(diagonalFlow[index]);
  flow[3] = west >= 0 ? highFace(diagonalFlow[west]) : 0;
  flow[4] = west >= 0 ? -lowFace(axisFlow[west]) : 0;
  flow[5] = y > 0 ? -highFace(axisFlow[index - width]) : 0;
  flow[6] = west >= 0 && y > 0 ? -lowFace(diagonalFlow[west - width]) : 0;
  flow[7] = y > 0 ? -highFace(diagonalFlow[index - width]) : 0;
  return flow;
}

/** How far the middle of a cell's water moves in one of Storm's steps, in metres. */
export function travelM(faces: Faces, { cellSizeM }: Pick<Grid, 'cellSizeM'>, x: number, y: number): number {
  let [east, south] = [0, 0];
  for (const [k, flow] of loadFlows(faces, x, y, new Int32Array(8)).entries()) {
    east += Math.max(flow, 0) * NEIGHBOUR_X[k];
    south += Math.max(flow, 0) * NEIGHBOUR_Y[k];
  }
  return Math.hypot(east * cellSizeM[0], south * cellSizeM[1]) / FLOW_UNITS;
}
