/** Where a person paints the sketch that the next world follows. */

import { SKETCH_LETTERS } from '../../api/worlds.ts';
import { clamp } from '../../core/math.ts';
import type { App } from '../app.ts';
import { ask, button, paintMap } from '../dialog.ts';
import { askForFile } from '../files/pictures.ts';
import { make, report } from '../page.ts';
import { sketchOfPicture } from './sketch-picture.ts';

/** A new sketch has about this many letters each way. */
const SIDE = 56;
const PENS = [
  { label: 'Land', letter: SKETCH_LETTERS.land, colour: '#86a860' },
  { label: 'Mountains', letter: SKETCH_LETTERS.mountains, colour: '#8a6444' },
  { label: 'Sea', letter: SKETCH_LETTERS.sea, colour: '#285f98' },
  { label: 'Rub out', letter: SKETCH_LETTERS.free, colour: '#0000' },
] as const;
const ARROWS: Readonly<Record<string, number[] | undefined>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** The sketch goes into the draft however the pad is closed. Resolves with whether to generate now. */
export async function editSketch(app: App): Promise<boolean> {
  const { draft, map } = app;
  const stretch = clamp(Math.sqrt(draft.width / draft.height), 1 / 4, 4);
  const blank = Array.from({ length: Math.round(SIDE / stretch) }, () =>
    SKETCH_LETTERS.free.repeat(Math.round(SIDE * stretch)),
  );
  const rows = (draft.sketch ?? blank).map((row) => [...row]);
  const [width, height] = [rows[0].length, rows.length];

  const generate = await ask<true>('Sketch the world', (answer, closed) => {
    const [under, canvas] = [
      make('canvas'),
      make('canvas', {
        width,
        height,
        id: 'sketch',
        tabIndex: 0,
        role: 'application',
        ariaLabel: 'The sketch. Arrow keys move the pen, and Enter paints.',
      }),
    ];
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

    const earlier: string[][][] = [];
    const keep = (): void => void earlier.push(structuredClone(rows));
    const undo = (): void => {
      const before = earlier.pop();
      if (before) fill((x, y) => before[y][x]);
    };
    const replaceAll = (letterAt: (x: number, y: number) => string): void => {
      keep();
      fill(letterAt);
    };
    const openPicture = async (): Promise<void> => {
      const file = await askForFile();
      if (file) replaceAll(await sketchOfPicture(file, width, height));
    };
    const undoByKey = ({ key, ctrlKey, metaKey }: KeyboardEvent): unknown =>
      (ctrlKey || metaKey) && key.toLowerCase() === 'z' && undo();
    addEventListener('keydown', undoByKey, { signal: closed });

    let pen: string = PENS[0].letter;
    const pens = PENS.map(({ label }, index) => button(label, () => take(index)));
    const take = (index: number): void => {
      pen = PENS[index].letter;
      for (const [other, element] of pens.entries()) element.ariaPressed = String(other === index);
    };
    const size = make('input', { type: 'range', min: '1', max: '10', step: '0.5', value: '4' });
    let last: number[] | undefined;
    const stroke = (at: number[]): void => {
      const [fromX, fromY] = last ?? at;
      const [dx, dy] = [at[0] - fromX, at[1] - fromY];
      last = at;
      fill((x, y) => {
        const along = clamp(((x - fromX) * dx + (y - fromY) * dy) / (dx * dx + dy * dy) || 0, 0, 1);
        return Math.hypot(x - fromX - along * dx, y - fromY - along * dy) <= size.valueAsNumber ? pen : rows[y][x];
      });
    };
    const placeOf = ({ offsetX, offsetY }: PointerEvent): number[] => [
      (offsetX * width) / canvas.clientWidth - 0.5,
      (offsetY * height) / canvas.clientHeight - 0.5,
    ];
    canvas.onpointerdown = (event) => {
      canvas.setPointerCapture(event.pointerId);
      last = undefined;
      keep();
      stroke(placeOf(event));
    };
    canvas.onpointermove = (event) => canvas.hasPointerCapture(event.pointerId) && stroke(placeOf(event));
    const nib = make('div', { className: 'nib' });
    let cursor = [width >> 1, height >> 1];
    canvas.onkeydown = (event) => {
      const step = ARROWS[event.key];
      if (!step && event.key !== 'Enter') return;
      event.preventDefault();
      cursor = cursor.map((at, axis) =>
        clamp(at + (step?.[axis] ?? 0) * (event.shiftKey ? 5 : 1), 0, (axis ? height : width) - 1),
      );
      Object.assign(nib.style, {
        left: `${(100 * (cursor[0] + 0.5)) / width}%`,
        top: `${(100 * (cursor[1] + 0.5)) / height}%`,
      });
      last = undefined;
      if (step) return;
      keep();
      stroke(cursor);
    };
    take(0);
    redraw();

    const pad = make('div', { className: 'pad' }, under, canvas, nib);
    pad.style.setProperty('--aspect', String(clamp(draft.width / draft.height, 1 / 16, 16)));
    return {
      body: [
        make('div', { className: 'row' }, ...pens, make('label', {}, 'Size ', size)),
        pad,
        make(
          'p',
          {},
          'What you leave unpainted is up to the seed. In a picture, blue or black is sea, green is land, and brown or white is mountains.',
        ),
      ],
      buttons: [
        button('Undo', undo),
        button('Picture…', () => void openPicture().catch(report)),
        button('All sea', () => replaceAll(() => SKETCH_LETTERS.sea)),
        button('Clear', () => replaceAll(() => SKETCH_LETTERS.free)),
        button('Generate', () => answer(true)),
      ],
    };
  });
  const drawn = rows.flat().some((letter) => letter !== SKETCH_LETTERS.free);
  app.draft = { ...app.draft, sketch: drawn ? rows.map((row) => row.join('')) : undefined };
  return generate === true;
}
