/** Plane geometry for the courses of rivers. */
import { clamp, mix } from '../../core/math.ts';

/** Metres east and south of the map's north-west corner, so it means the same at any size. */
export type MetrePoint = readonly [eastM: number, southM: number];

export function distance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  return Math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2);
}

export function between(a: MetrePoint, b: MetrePoint, share: number): MetrePoint {
  return [mix(a[0], b[0], share), mix(a[1], b[1], share)];
}

/** `angle` is in radians, clockwise from the east. */
export function toward(from: MetrePoint, angle: number, length: number): MetrePoint {
  return [from[0] + length * Math.cos(angle), from[1] + length * Math.sin(angle)];
}

export function angleOf(from: MetrePoint, to: MetrePoint): number {
  return Math.atan2(to[1] - from[1], to[0] - from[0]);
}

/** The distance along the line to each of its points. */
export function stations(line: readonly MetrePoint[]): number[] {
  const along = [0];
  for (let i = 1; i < line.length; i++) along.push(along[i - 1] + distance(line[i - 1], line[i]));
  return along;
}

export function lengthOf(line: readonly MetrePoint[]): number {
  return stations(line)[line.length - 1];
}

/** How far along the segment, from 0 to 1, it comes nearest to a place. */
export function nearestShare(place: MetrePoint, a: MetrePoint, b: MetrePoint): number {
  const [x, y] = [b[0] - a[0], b[1] - a[1]];
  return clamp(((place[0] - a[0]) * x + (place[1] - a[1]) * y) / (x * x + y * y || 1), 0, 1);
}

export function distanceToLine(place: MetrePoint, line: readonly MetrePoint[]): number {
  let least = distance(place, line[0]);
  for (let i = 1; i < line.length; i++) {
    least = Math.min(least, distance(place, between(line[i - 1], line[i], nearestShare(place, line[i - 1], line[i]))));
  }
  return least;
}

/** One coordinate of a cubic Bézier curve. */
export function bezier(a: number, b: number, c: number, d: number, t: number): number {
  const s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/** Bézier curves through the controls, joined with no kink, as points about `step` apart. */
export function spline(controls: readonly MetrePoint[], step: number): MetrePoint[] {
  const line = [controls[0]];
  const heading = (i: number): number =>
    angleOf(controls[Math.max(i - 1, 0)], controls[Math.min(i + 1, controls.length - 1)]);
  for (let i = 1; i < controls.length; i++) {
    const [a, d] = [controls[i - 1], controls[i]];
    const span = distance(a, d);
    const [b, c] = [toward(a, heading(i - 1), span / 2.8), toward(d, heading(i), -span / 2.8)];
    const pieces = Math.ceil(lengthOf([a, b, c, d]) / step);
    for (let piece = 1; piece < pieces; piece++) {
      line.push([bezier(a[0], b[0], c[0], d[0], piece / pieces), bezier(a[1], b[1], c[1], d[1], piece / pieces)]);
    }
    if (pieces > 0) line.push(d);
  }
  return line;
}

/**
 * Douglas–Peucker: the indices to keep, of `count` points. `error` says how far a point lies from the chord between two
 * others, where 1 is the most that is allowed.
 */
export function simplify(count: number, error: (point: number, first: number, last: number) => number): number[] {
  const kept = [0];
  for (const ends = [count - 1]; ends.length > 0 && count > 1; ) {
    const [first, last] = [kept[kept.length - 1], ends[ends.length - 1]];
    let [worst, most] = [-1, 1];
    for (let point = first + 1; point < last; point++) {
      const own = error(point, first, last);
      if (own > most) [worst, most] = [point, own];
    }
    if (worst < 0) kept.push(ends.pop() as number);
    else ends.push(worst);
  }
  return kept;
}

export function simplifyLine(line: readonly MetrePoint[], tolerance: number): MetrePoint[] {
  const error = (point: number, first: number, last: number): number =>
    distanceToLine(line[point], [line[first], line[last]]) / tolerance;
  return simplify(line.length, error).map((index) => line[index]);
}
