/** The two backends' results and their difference, side by side, with a readout of one cell. */

import { type Excerpt, gapBetween, type Output } from '../../api/checks.ts';
import type { CellPoint } from '../../core/grid.ts';
import { clamp } from '../../core/math.ts';
import { make } from '../page.ts';
import {
  amountPalette,
  BEYOND,
  type Colour,
  classColour,
  EQUAL,
  gapPalette,
  gapsOf,
  type Palette,
  pixelsOf,
  valuesOf,
  WITHIN,
} from './colours.ts';
import { checkbox, figure, labelled, table } from './parts.ts';

const TITLES = ['GPU', 'CPU', 'Difference'] as const;
/** Enough to tell apart any two floats, or any two 32-bit words. */
const EXACT_DIGITS = { float: 9, word: 10 };

/** A stored value in the unit that people know. */
export function amountOf({ unit, perUnit = 1 }: Output, stored: number, digits?: number): string {
  return `${figure(stored / perUnit, digits)}${unit ? ` ${unit}` : ''}`;
}

export function outputTable(outputs: readonly Output[]): HTMLElement {
  const rows = outputs.map((output) => [
    output.label,
    `${figure(output.maxError)}${output.perUnit && output.maxError ? ` (${amountOf(output, output.maxError)})` : ''}`,
    figure(output.differing),
    figure(output.changed),
  ]);
  const head = ['Output', 'Largest error', 'Cells that differ', 'Cells changed'];
  return table('Outputs, in their stored units', head, rows);
}

function rampKey(output: Output, { ramp, low, high }: Palette): (Node | string)[] {
  if (low === high) return [`${amountOf(output, low)} everywhere`];
  const bar = make('span', { className: 'compare-ramp' });
  bar.style.background = `linear-gradient(to right, ${ramp.map((colour) => `rgb(${colour})`)})`;
  return [amountOf(output, low), bar, amountOf(output, high)];
}

function swatch(colour: Colour, label: string): HTMLElement {
  const patch = make('span', { className: 'compare-swatch' });
  patch.style.background = `rgb(${colour})`;
  return make('span', {}, patch, label);
}

function gapKey(output: Output, tolerance?: number): (Node | string)[] {
  if (output.differing === 0) return ['Equal in every cell'];
  if (tolerance === undefined) return rampKey(output, gapPalette(output.maxError));
  return [swatch(EQUAL, 'equal'), swatch(WITHIN, 'in tolerance'), swatch(BEYOND, 'beyond')];
}

/** Where an output has a tolerance, the difference is coloured by it, and otherwise by its size. */
export function sideBySide(outputs: readonly Output[], { rect }: Excerpt): HTMLElement {
  const choice = make('select', { name: 'output' }, ...outputs.map(({ label }) => make('option', {}, label)));
  const worst = outputs.reduce((a, b) => (b.maxError > a.maxError || (!a.maxError && !a.changed && b.changed) ? b : a));
  choice.selectedIndex = outputs.indexOf(worst);
  const change = checkbox('Only the change', 'change');
  const axes = ['column', 'row'].map((name) => make('input', { type: 'number', name }));
  const panes = TITLES.map((title) => {
    const canvas = make('canvas', { role: 'img' });
    const frame = make('div', { className: 'compare-frame' }, canvas);
    const value = make('span');
    const element = make('figure', {}, make('figcaption', {}, make('b', {}, title), value), frame);
    return { canvas, value, element };
  });
  const keys = [0, 1].map(() => make('p', { className: 'compare-key' }));
  const spoken = make('p', { className: 'compare-unseen', ariaLive: 'polite' });
  const grid = make('div', { className: 'compare-pictures' }, ...panes.map(({ element }) => element), ...keys);
  let output = worst;
  // An output that has a texel for each cell is addressed by the map's own columns and rows.
  const corner = (): CellPoint =>
    output.width === rect.width && output.height === rect.height ? [rect.x, rect.y] : [0, 0];

  const read = (): void => {
    const { width, height, gpu, cpu, none, float } = output;
    const [x, y] = [width, height].map((side, axis) =>
      clamp(Math.round(axes[axis].valueAsNumber - corner()[axis]) || 0, 0, side - 1),
    );
    const texel = y * width + x;
    const exact = (value: number): string =>
      value === none ? 'void' : amountOf(output, value, EXACT_DIGITS[float ? 'float' : 'word']);
    const texts = [exact(gpu[texel]), exact(cpu[texel]), amountOf(output, gapBetween(gpu[texel], cpu[texel]))];
    for (const [index, { value }] of panes.entries()) value.textContent = texts[index];
    spoken.textContent = TITLES.map((title, index) => `${title} ${texts[index]}`).join(', ');
    grid.style.setProperty('--across', String((x + 0.5) / width));
    grid.style.setProperty('--down', String((y + 0.5) / height));
  };
  const point = (texel: CellPoint): void => {
    for (const [axis, side] of [output.width, output.height].entries()) {
      const first = corner()[axis];
      Object.assign(axes[axis], { min: first, max: first + side - 1, value: first + clamp(texel[axis], 0, side - 1) });
    }
    read();
  };
  const paint = (): void => {
    const { width, height, classes, before, label, differing, tolerance } = output;
    change.input.disabled = !before || classes !== undefined;
    const asChange = change.input.checked && !change.input.disabled;
    const pair = [valuesOf(output, 'gpu', asChange), valuesOf(output, 'cpu', asChange)];
    const palette = amountPalette(pair, asChange || label.startsWith('flow'));
    const colourOf = classes ? (value: number) => classColour(classes.of(value)) : palette.colourOf;
    const images = [
      ...pair.map((values) => pixelsOf(output, values, colourOf)),
      pixelsOf(output, gapsOf(output), gapPalette(output.maxError, tolerance).colourOf),
    ];
    const shown = asChange ? `Change in ${label}` : label;
    const descriptions = [`${shown} on the GPU`, `${shown} on the CPU`, `They differ in ${figure(differing)} cells`];
    for (const [index, { canvas }] of panes.entries()) {
      Object.assign(canvas, { width, height, ariaLabel: descriptions[index] });
      canvas.getContext('2d')?.putImageData(images[index], 0, 0);
    }
    // A line or a table of one row is stretched, so that it can be seen.
    grid.style.setProperty('--aspect', String(clamp(width / height, 1 / 2, 6)));
    keys[0].replaceChildren(
      ...(classes ? [`A colour for each ${classes.each}`] : [make('b', {}, shown), ...rampKey(output, palette)]),
    );
    keys[1].replaceChildren(...gapKey(output, tolerance));
  };
  const choose = (): void => {
    output = outputs[choice.selectedIndex];
    paint();
    point(output.differing > 0 ? output.worstAt : [output.width >> 1, output.height >> 1]);
  };

  choice.onchange = choose;
  change.input.onchange = paint;
  for (const axis of axes) axis.oninput = read;
  for (const { canvas } of panes) {
    canvas.onclick = ({ offsetX, offsetY }) =>
      point([
        Math.floor((output.width * offsetX) / canvas.clientWidth),
        Math.floor((output.height * offsetY) / canvas.clientHeight),
      ]);
  }
  choose();
  const controls = [labelled('Show', choice), change.element, labelled('Column', axes[0]), labelled('Row', axes[1])];
  return make('div', {}, make('div', { className: 'compare-controls' }, ...controls), grid, spoken);
}
