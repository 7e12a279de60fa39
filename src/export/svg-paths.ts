/** Lines as SVG text. */
export type Spot = readonly [x: number, y: number];

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
/** XML has no way to write these, even escaped. */
const FORBIDDEN = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Safe between tags, and in an attribute between double quotes. */
export function escaped(text: string): string {
  return text.replace(FORBIDDEN, '\ufffd').replace(/[&<>"]/g, (character) => ENTITIES[character]);
}

export function hundredths(value: number): number {
  return Math.round(100 * value) / 100;
}

const pair = ([x, y]: Spot): string => `${hundredths(x)} ${hundredths(y)}`;

/** Douglas and Peucker's: no point that is left out is further than `tolerance` from the line. */
export function thinnedLine(points: readonly Spot[], tolerance: number): Spot[] {
  const kept = points.map((_, i) => i === 0 || i === points.length - 1);
  const spans = [[0, points.length - 1]];
  for (let span = spans.pop(); span; span = spans.pop()) {
    const [first, last] = span;
    const [fromX, fromY] = points[first];
    const [alongX, alongY] = [points[last][0] - fromX, points[last][1] - fromY];
    let [furthest, most] = [-1, tolerance ** 2];
    for (let i = first + 1; i < last; i++) {
      const [x, y] = [points[i][0] - fromX, points[i][1] - fromY];
      const share = Math.min(Math.max((x * alongX + y * alongY) / (alongX ** 2 + alongY ** 2) || 0, 0), 1);
      const away = (x - share * alongX) ** 2 + (y - share * alongY) ** 2;
      if (away > most) [furthest, most] = [i, away];
    }
    if (furthest < 0) continue;
    kept[furthest] = true;
    spans.push([first, furthest], [furthest, last]);
  }
  return points.filter((_, i) => kept[i]);
}

/** Path data that goes on from the first point, with each corner rounded over at most `reach` to either side. */
export function curvedPath(points: readonly Spot[], reach: number): string {
  const toward = (from: Spot, to: Spot): string => {
    const share = Math.min(reach / Math.hypot(to[0] - from[0], to[1] - from[1]), 0.5);
    return pair([from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1])]);
  };
  let [path, pen] = ['', ''];
  for (let i = 1; i < points.length - 1; i++) {
    const start = toward(points[i], points[i - 1]);
    if (start !== pen) path += `L${start}`;
    pen = toward(points[i], points[i + 1]);
    path += `Q${pair(points[i])} ${pen}`;
  }
  return `${path}L${pair(points[points.length - 1])}`;
}

export function moveTo(point: Spot): string {
  return `M${pair(point)}`;
}

export function straightPath(points: readonly Spot[]): string {
  return points.map((point) => `L${pair(point)}`).join('');
}
