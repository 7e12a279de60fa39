/** Where a person paints the sketch that the next world follows. */
import { clamp } from '../core/math.ts';
import { SKETCH_LETTERS, type Sketch } from '../world/sketch.ts';
import type { App } from './app.ts';
import { ask, button, paintMap } from './dialog.ts';
import { make } from './page.ts';

/** A new sketch has about this many letters each way. */
const SIDE = 56;
const PENS = [
  { label: 'Land', letter: SKETCH_LETTERS.land, colour: '#86a860' },
  { label: 'Mountains', letter: SKETCH_LETTERS.mountains, colour: '#8a6444' },
  { label: 'Sea', letter: SKETCH_LETTERS.sea, colour: '#285f98' },
  { label: 'Rub out', letter: SKETCH_LETTERS.free, colour: '#0000' },
] as const;

export function editSketch({ draft, map }: App): Promise<{ sketch: Sketch | undefined } | undefined> {
  const stretch = clamp(Math.sqrt(draft.width / draft.height), 1 / 4, 4);
  const blank = Array.from({ length: Math.round(SIDE / stretch) }, () =>
    SKETCH_LETTERS.free.repeat(Math.round(SIDE * stretch)),
  );
  const rows = (draft.sketch ?? blank).map((row) => [...row]);
  const [width, height] = [rows[0].length, rows.length];

  return ask('Sketch the world', (answer) => {
    const [under, canvas] = [make('canvas'), make('canvas', { width, height, id: 'sketch' })];
    // What is not painted is left to the seed, so its world shows through.
    if (map?.recipe && map.source.heights.length <= 2048 ** 2) paintMap(under, map.source, map.terrain.parameters.sea);
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    const redraw = (): void => {
      context.clearRect(0, 0, width, height);
      for (const [y, row] of rows.entries()) {
        for (const [x, own] of row.entries()) {
          context.fillStyle = PENS.find(({ letter }) => letter === own)?.colour ?? '';
          context.fillRect(x, y, 1, 1);
        }
      }
    };
    const fill = (letterAt: (x: number, y: number) => string): void => {
      for (const [y, row] of rows.entries()) for (const x of row.keys()) row[x] = letterAt(x, y);
      redraw();
    };

    let pen: string = PENS[0].letter;
    const pens = PENS.map(({ label }, index) => button(label, () => take(index)));
    const take = (index: number): void => {
      pen = PENS[index].letter;
      for (const [other, element] of pens.entries()) element.ariaPressed = String(other === index);
    };
    const size = make('input', { type: 'range', min: '1', max: '10', step: '0.5', value: '4' });
    let last: number[] | undefined;
    const stroke = (event: PointerEvent): void => {
      const at = [
        (event.offsetX * width) / canvas.clientWidth - 0.5,
        (event.offsetY * height) / canvas.clientHeight - 0.5,
      ];
      const [fromX, fromY] = last ?? at;
      const [dx, dy] = [at[0] - fromX, at[1] - fromY];
      last = at;
      fill((x, y) => {
        const along = clamp(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
        return Math.hypot(x - fromX - along * dx, y - fromY - along * dy) <= size.valueAsNumber ? pen : rows[y][x];
      });
    };
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = undefined;
      stroke(event);
    };
    canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && stroke(event);
    take(0);
    redraw();

    const pad = make('div', { className: 'pad' }, under, canvas);
    pad.style.setProperty('--aspect', String(clamp(draft.width / draft.height, 1 / 16, 16)));
    const done = (): void => {
      const drawn = rows.flat().some((letter) => letter !== SKETCH_LETTERS.free);
      answer({ sketch: drawn ? rows.map((row) => row.join('')) : undefined });
    };
    return {
      body: [
        make('div', { className: 'row' }, ...pens, make('label', {}, 'Size ', size)),
        pad,
        make('p', {}, 'What you leave unpainted is up to the seed.'),
      ],
      buttons: [
        button('All sea', () => fill(() => SKETCH_LETTERS.sea)),
        button('Clear', () => fill(() => SKETCH_LETTERS.free)),
        button('Generate', done),
      ],
    };
  });
}
