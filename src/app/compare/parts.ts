/** The numbers, tables and controls that the comparison's tabs share. */

import { type Comparison, type Excerpt, type PassReport, takeExcerpt, windowAround } from '../../api/checks.ts';
import type { Rect } from '../../core/grid.ts';
import { make } from '../page.ts';
import type { ComparedMap } from './jobs.ts';

/** A twin takes about a second for a step of Storm at the largest. */
const WINDOW_SIDES = [64, 128, 256, 512, 1024];
const USUAL_SIDE = 256;

export function figure(value: number, digits = 3): string {
  const size = Math.abs(value);
  if (Number.isInteger(value) && size < 1e12) return (value || 0).toLocaleString('en');
  if (size < 1e-4 || (size >= 1e12 && size < Infinity)) return Number(value.toPrecision(digits)).toExponential();
  return value.toLocaleString('en', { maximumSignificantDigits: digits });
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${figure(count)} ${count === 1 ? one : many}`;
}

export function labelled(label: string, control: HTMLElement): HTMLLabelElement {
  return make('label', {}, label, control);
}

export function checkbox(label: string, name: string): { input: HTMLInputElement; element: HTMLLabelElement } {
  const input = make('input', { type: 'checkbox', name, checked: true });
  return { input, element: make('label', {}, input, label) };
}

export function note(text: string): HTMLElement {
  return make('p', { className: 'compare-note' }, text);
}

/** Follows `finding` with what is needed to judge a difference that is beyond its tolerance. */
export function caution(finding: string): HTMLElement {
  const advice = 'That is more than WGSL’s rounding allows at these values, so the shader or this driver is at fault.';
  return make('p', { className: 'compare-caution' }, `${finding} ${advice}`);
}

type Cell = Node | string;

export function row([name, ...cells]: readonly Cell[]): HTMLTableRowElement {
  return make('tr', {}, make('th', { scope: 'row' }, name), ...cells.map((cell) => make('td', {}, cell)));
}

export function table(caption: string, head: readonly string[], rows: readonly (readonly Cell[])[]): HTMLTableElement {
  return make(
    'table',
    {},
    make('caption', {}, caption),
    make('thead', {}, make('tr', {}, ...head.map((text) => make('th', { scope: 'col' }, text)))),
    make('tbody', {}, ...rows.map(row)),
  );
}

function verdict(ok: boolean): HTMLElement {
  return make('span', { className: ok ? 'compare-good' : 'compare-bad' }, ok ? 'Agree' : 'Differ');
}

export const REPORT_HEAD = ['Pass', 'Largest error', 'Tolerance', 'Result'];

export function reportCells({ name, maxError, tolerance, ok, where }: PassReport): Cell[] {
  const result = verdict(ok);
  if (!ok) result.append(`: ${where}`);
  return [name, figure(maxError), figure(tolerance), result];
}

/** The figures that answer the question, large. */
export function headline(ok: boolean, { maxError, tolerance }: PassReport, { gpuMs, cpuMs }: Comparison): HTMLElement {
  // Browsers round their clock to this.
  const time = (ms: number): string =>
    ms < 0.1 ? 'under 0.1 ms' : `${figure(Number(ms.toFixed(ms < 100 ? 1 : 0)))} ms`;
  const facts = {
    Result: verdict(ok),
    'Largest error': figure(maxError),
    Tolerance: figure(tolerance),
    'GPU time': time(gpuMs),
    'CPU time': time(cpuMs),
  };
  const tiles = Object.entries(facts).map(([term, value]) =>
    make('div', {}, make('dt', {}, term), make('dd', {}, value)),
  );
  return make('dl', { className: 'compare-headline' }, ...tiles);
}

/** Chooses how much of the map is compared, and copies that part as it is now. */
export function windowChoice({ terrain, centre }: ComparedMap): { element: HTMLElement; take(): Promise<Excerpt> } {
  const { grid } = terrain;
  const longest = Math.max(grid.width, grid.height);
  const sides = WINDOW_SIDES.filter((_, index) => !(WINDOW_SIDES[index - 1] >= longest));
  const rectOf = (side: number): Rect => windowAround(grid, centre, side);
  const options = sides.map((side) => {
    const { width, height } = rectOf(side);
    return make('option', { value: String(side) }, `${side >= longest ? 'Whole map, ' : ''}${width} × ${height}`);
  });
  const select = make('select', { name: 'window' }, ...options);
  select.value = String(sides.findLast((side) => side <= USUAL_SIDE));
  return { element: labelled('Window', select), take: () => takeExcerpt(terrain, rectOf(Number(select.value))) };
}

export function placeOf({ x, y, width, height }: Rect): string {
  return `columns ${x} to ${x + width - 1} and rows ${y} to ${y + height - 1}`;
}
