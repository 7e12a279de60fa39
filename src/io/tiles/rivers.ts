/** A tile's rivers. One that crosses a seam ends on it, where the next tile's begins with the same water. */
import type { Rect } from '../../core/grid.ts';
import { mix } from '../../core/math.ts';
import { type StreamPiece, widthOf } from '../../generation/regions/streams.ts';
import { encode, feature, type VectorFrame } from '../formats/geojson.ts';
import type { TileGround } from './source.ts';

/** A place in the world's cells, the level of the water, and the discharge. */
export type Vertex = readonly [x: number, y: number, levelM: number, flow: number];

/** Joins pieces from each source or confluence to the next. */
function reachesOf(pieces: readonly StreamPiece[]): StreamPiece[][] {
  const leaving = new Map(pieces.map((piece) => [`${piece.from}`, piece]));
  const arriving = new Map<string, number>();
  for (const { to } of pieces) arriving.set(`${to}`, (arriving.get(`${to}`) ?? 0) + 1);
  const next = ({ to }: StreamPiece): StreamPiece | undefined =>
    arriving.get(`${to}`) === 1 ? leaving.get(`${to}`) : undefined;
  return pieces
    .filter(({ from }) => arriving.get(`${from}`) !== 1)
    .map((first) => {
      const reach = [first];
      for (let piece = next(first); piece; piece = next(piece)) reach.push(piece);
      return reach;
    });
}

/** The parts of a line that lie within a box, after Liang and Barsky. */
function clipped(line: readonly Vertex[], { x, y, width, height }: Rect): Vertex[][] {
  const parts: Vertex[][] = [];
  let open = false;
  for (const [i, b] of line.slice(1).entries()) {
    const a = line[i];
    let [first, last] = [0, 1];
    for (const [axis, low, high] of [
      [0, x, x + width],
      [1, y, y + height],
    ]) {
      const span = b[axis] - a[axis];
      if (span === 0 && (a[axis] < low || a[axis] >= high)) last = -1;
      if (span === 0) continue;
      const [enters, leaves] = [(low - a[axis]) / span, (high - a[axis]) / span].sort((p, q) => p - q);
      [first, last] = [Math.max(first, enters), Math.min(last, leaves)];
    }
    const at = (t: number): Vertex => [mix(a[0], b[0], t), mix(a[1], b[1], t), mix(a[2], b[2], t), b[3]];
    if (first < last && !open) parts.push([at(first)]);
    if (first < last) parts[parts.length - 1].push(at(last));
    open = first < last && last === 1;
  }
  return parts;
}

/** `box` is in the world's cells, from its corner. */
export function linesOfTile({ pyramid, settings, corner }: TileGround, box: Rect): Vertex[][] {
  const { step, phase } = pyramid.lattice;
  const cells = {
    x: corner.x + Math.floor(box.x),
    y: corner.y + Math.floor(box.y),
    width: box.width + 1,
    height: box.height + 1,
  };
  return reachesOf(pyramid.streams(cells, settings.riverFlowM3PerS)).flatMap((reach) => {
    const line = reach.flatMap(({ points }, index) =>
      points
        .slice(Math.min(index, 1))
        .map(
          (own): Vertex => [
            own.x / step[0] - phase[0] - corner.x,
            own.y / step[1] - phase[1] - corner.y,
            own.levelM,
            own.dischargeM3PerS,
          ],
        ),
    );
    return clipped(line, box);
  });
}

export function riversGeoJson(lines: readonly Vertex[][], frame: VectorFrame): Uint8Array {
  const rounded = (value: number): number => Number(value.toPrecision(6));
  return encode(
    lines.map((line) => {
      const [inflow, discharge] = [line[0][3], line[line.length - 1][3]];
      const coordinates = line.map(([x, y, levelM]) => [...frame.place([x - 0.5, y - 0.5]), Number(levelM.toFixed(3))]);
      return feature('LineString', coordinates, {
        inflow: rounded(inflow),
        discharge: rounded(discharge),
        width: rounded(widthOf(discharge)),
      });
    }),
  );
}
