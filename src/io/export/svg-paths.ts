/** Lines as SVG text. */
export type PagePoint = readonly [x: number, y: number];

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

const pair = ([x, y]: PagePoint): string => `${hundredths(x)} ${hundredths(y)}`;

/** Path data that goes on from the first point, with each corner rounded over at most `reach` to either side. */
export function curvedPath(points: readonly PagePoint[], reach: number): string {
  const toward = (from: PagePoint, to: PagePoint): string => {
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

export function moveTo(point: PagePoint): string {
  return `M${pair(point)}`;
}

export function straightPath(points: readonly PagePoint[]): string {
  return points.map((point) => `L${pair(point)}`).join('');
}
