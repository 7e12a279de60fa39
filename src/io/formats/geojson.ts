/** Rivers, lakes, catchments, coasts, bays and sites as GeoJSON (RFC 7946), a feature to a line. Places come in cells, and measures in SI units. */
import type { CellPoint } from '../../core/grid.ts';
import { mix } from '../../core/math.ts';
import type { VectorFrame } from './geojson-frame.ts';
import type { Pair } from './raster.ts';

export { type VectorFrame, vectorFrame } from './geojson-frame.ts';

type Vertex = readonly [x: number, y: number, surfaceM: number];

export interface RiverFeature {
  readonly id: number;
  readonly points: readonly Vertex[];
  readonly end: string;
  readonly endId?: number;
  readonly dischargeM3PerS: number;
  readonly widthM: number;
  readonly lengthM: number;
  readonly slope: number;
  readonly upstreamAreaM2: number;
  readonly order: number;
  /** By default, `drainage`. */
  readonly kind?: string;
  readonly navigable?: boolean;
}

export interface BayFeature {
  readonly head: CellPoint;
  readonly axisDeg: number;
  readonly shelter: number;
  readonly areaM2: number;
}

export interface SiteFeature {
  readonly rank: number;
  readonly place: CellPoint;
  readonly heightM: number;
  readonly kind: string;
  readonly score: number;
  readonly reasons: readonly string[];
}

export interface LakeFeature {
  readonly id: number;
  readonly levelM: number;
  readonly areaM2: number;
  readonly volumeM3: number;
  readonly closed: boolean;
  readonly outlet?: CellPoint;
  readonly inflowM3PerS: number;
  readonly outflowM3PerS: number;
  readonly evaporationM3PerS: number;
  /** Polygons of closed rings. With north up, the water is on their left. */
  readonly outline: readonly (readonly (readonly CellPoint[])[])[];
}

export interface CatchmentFeature extends Pick<LakeFeature, 'areaM2' | 'outline'> {
  readonly mouth: CellPoint;
  readonly dischargeM3PerS: number;
}

export interface CoastFeature {
  readonly id: number;
  /** Closed. With north up, the land is on its left. */
  readonly points: readonly CellPoint[];
  readonly encloses: string;
  readonly areaM2: number;
  readonly lengthM: number;
  readonly clipped: boolean;
}

/** A longer side, drawn straight in degrees, could stray far enough from its row or column to cut another. */
const MAX_CURVED_SIDE_CELLS = 16;
/** Text is encoded in pieces, since a string cannot be as long as a file. */
const PIECE_CHARACTERS = 1 << 20;

export function feature(type: string, coordinates: unknown, properties: object): object {
  return { type: 'Feature', properties, geometry: { type, coordinates } };
}

export function encode(features: Iterable<object>): Uint8Array {
  const encoder = new TextEncoder();
  const pieces: Uint8Array[] = [];
  let text = '{"type":"FeatureCollection","features":[';
  let separator = '\n';
  for (const item of features) {
    text += separator + JSON.stringify(item);
    separator = ',\n';
    if (text.length < PIECE_CHARACTERS) continue;
    pieces.push(encoder.encode(text));
    text = '';
  }
  pieces.push(encoder.encode(`${text}\n]}\n`));
  const file = new Uint8Array(pieces.reduce((bytes, piece) => bytes + piece.length, 0));
  let offset = 0;
  for (const piece of pieces) {
    file.set(piece, offset);
    offset += piece.length;
  }
  return file;
}

/** Where a line steps across a wrapped seam, one part ends on the map's side and the next starts on the other. */
function cutAtSeam(points: readonly Vertex[], width: number): Vertex[][] {
  const parts = [[points[0]]];
  for (let i = 1; i < points.length; i++) {
    const [from, to] = [points[i - 1], points[i]];
    if (Math.abs(to[0] - from[0]) > width / 2) {
      const [leaves, enters] = from[0] > to[0] ? [width - 0.5, -0.5] : [-0.5, width - 0.5];
      const [y, surfaceM] = [(from[1] + to[1]) / 2, (from[2] + to[2]) / 2];
      parts[parts.length - 1].push([leaves, y, surfaceM]);
      parts.push([[enters, y, surfaceM]]);
    }
    parts[parts.length - 1].push(to);
  }
  return parts;
}

/** A line's length in cells. */
function spanOf(points: readonly Vertex[]): number {
  return points.slice(1).reduce((sum, [x, y], i) => sum + Math.hypot(x - points[i][0], y - points[i][1]), 0);
}

function* riverFeatures(frame: VectorFrame, rivers: readonly RiverFeature[]): Generator<object> {
  let lastId = rivers.reduce((most, { id }) => Math.max(most, id), 0);
  for (const river of rivers) {
    const parts = cutAtSeam(river.points, frame.grid.width);
    let { id } = river;
    for (const [index, part] of parts.entries()) {
      const { end, endId } = index === parts.length - 1 ? river : { end: 'river', endId: ++lastId };
      yield feature(
        'LineString',
        part.map(([x, y, surfaceM]) => [...frame.place([x, y]), surfaceM]),
        {
          id,
          end,
          endId: endId ?? null,
          kind: river.kind ?? 'drainage',
          discharge: river.dischargeM3PerS,
          width: river.widthM,
          length:
            parts.length > 1
              ? (river.lengthM * spanOf(part)) / parts.reduce((sum, own) => sum + spanOf(own), 0)
              : river.lengthM,
          slope: river.slope,
          upstreamArea: river.upstreamAreaM2,
          order: river.order,
          navigable: river.navigable,
        },
      );
      id = lastId;
    }
  }
}

function placeRing(frame: VectorFrame, ring: readonly CellPoint[]): Pair[] {
  const positions = [frame.place(ring[0])];
  for (let i = 1; i < ring.length; i++) {
    const [from, to] = [ring[i - 1], ring[i]];
    const steps = frame.curved ? Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / MAX_CURVED_SIDE_CELLS) : 1;
    for (let step = 1; step < steps; step++) {
      positions.push(frame.place([mix(from[0], to[0], step / steps), mix(from[1], to[1], step / steps)]));
    }
    positions.push(frame.place(to));
  }
  return positions;
}

function areaFeature(frame: VectorFrame, outline: LakeFeature['outline'], properties: object): object {
  const polygons = outline.map((rings) => rings.map((ring) => placeRing(frame, ring)));
  const single = polygons.length === 1;
  return feature(single ? 'Polygon' : 'MultiPolygon', single ? polygons[0] : polygons, properties);
}

function* lakeFeatures(frame: VectorFrame, lakes: readonly LakeFeature[]): Generator<object> {
  for (const lake of lakes) {
    yield areaFeature(frame, lake.outline, {
      id: lake.id,
      level: lake.levelM,
      area: lake.areaM2,
      volume: lake.volumeM3,
      closed: lake.closed,
      outlet: lake.outlet ? frame.place(lake.outlet) : null,
      inflow: lake.inflowM3PerS,
      outflow: lake.outflowM3PerS,
      evaporation: lake.evaporationM3PerS,
    });
  }
}

/** A LineString for each reach. Past a wrapped seam a reach goes on as another, with an id above all those given. */
export function writeRiversGeoJson(frame: VectorFrame, rivers: readonly RiverFeature[]): Uint8Array {
  return encode(riverFeatures(frame, rivers));
}

export function writeLakesGeoJson(frame: VectorFrame, lakes: readonly LakeFeature[]): Uint8Array {
  return encode(lakeFeatures(frame, lakes));
}

export function writeCatchmentsGeoJson(frame: VectorFrame, catchments: readonly CatchmentFeature[]): Uint8Array {
  return encode(
    catchments.map(({ outline, areaM2, dischargeM3PerS, mouth }, index) =>
      areaFeature(frame, outline, {
        id: index + 1,
        area: areaM2,
        discharge: dischargeM3PerS,
        outlet: frame.place(mouth),
      }),
    ),
  );
}

function* coastFeatures(frame: VectorFrame, coast: readonly CoastFeature[]): Generator<object> {
  for (const { id, points, encloses, areaM2, lengthM, clipped } of coast) {
    yield feature('LineString', placeRing(frame, points), { id, encloses, area: areaM2, length: lengthM, clipped });
  }
}

/** A closed LineString for each shore. */
export function writeCoastGeoJson(frame: VectorFrame, coast: readonly CoastFeature[]): Uint8Array {
  return encode(coastFeatures(frame, coast));
}

export function writeSitesGeoJson(frame: VectorFrame, sites: readonly SiteFeature[]): Uint8Array {
  return encode(
    sites.map(({ rank, place, heightM, kind, score, reasons }) =>
      feature('Point', [...frame.place(place), heightM], { rank, kind, score, reasons }),
    ),
  );
}

export function writeNamesGeoJson(
  frame: VectorFrame,
  places: readonly { kind: string; name: string; place: CellPoint }[],
): Uint8Array {
  return encode(places.map(({ kind, name, place }) => feature('Point', frame.place(place), { kind, name })));
}

export function writeBaysGeoJson(frame: VectorFrame, bays: readonly BayFeature[]): Uint8Array {
  return encode(
    bays.map(({ head, axisDeg, shelter, areaM2 }) =>
      feature('Point', frame.place(head), { axis: axisDeg, shelter, area: areaM2 }),
    ),
  );
}
