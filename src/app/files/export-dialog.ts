/** Asks what to export, and shows the numbers to type into the target. */

import {
  type ExportLayer,
  type ExportPlan,
  formatForInput,
  HEIGHT_FORMATS,
  type HeightFormat,
  LAYER_GROUPS,
  numbersOf,
  planExport,
  planTiles,
  TARGETS,
  type TargetName,
  TILE_LAYERS,
  type TileOrder,
  targetOf,
} from '../../api/exports.ts';
import type { Pair } from '../../api/formats.ts';
import { resampledGrid, sizeWithin } from '../../api/maps.ts';
import { checkValue } from '../../api/parameters.ts';
import { rangeWithDetail } from '../../api/regions.ts';
import { messageOf } from '../../core/errors.ts';
import { type Grid, MAX_SIDE } from '../../core/grid.ts';
import type { HeightStatistics } from '../../core/heightmap.ts';
import type { App } from '../app.ts';
import { ask, button } from '../dialog.ts';
import { make } from '../page.ts';
import { SETTINGS } from '../settings.ts';
import './export.css';

const OUTPUT_SIDES = [256, 512, 1024, 2048, 4096, 8192, 16_384, 32_768, 65_536];
/** For a world that is too large for one map. */
const WORLD_TILE_SIZES = [1024, 2048, 4096];
const USUAL_TILE_SIZES = [129, 257, 513, 1025, 2049, 4097];

/** What the dialog keeps from one export of a map to the next. */
export interface Form {
  target?: TargetName;
  format: HeightFormat;
  /** The longer side, if that is not the map's own. */
  side?: number;
  tileSize?: number;
  layers: Set<ExportLayer>;
  meshErrorM?: number;
  /** Of the last 16-bit export, which is the one that a lock should keep. */
  lastRangeM?: Pair;
}

/** Undefined unless the size is past that of one map. */
export function tileOrderOf(
  { target, format, side = 0, tileSize = 0, layers }: Form,
  grid: Grid,
): TileOrder | undefined {
  if (side <= MAX_SIDE) return undefined;
  return {
    ...sizeWithin(grid, side),
    target,
    format,
    tileSize,
    layers: TILE_LAYERS.filter((layer) => layers.has(layer)),
  };
}

interface Subject {
  readonly grid: Grid;
  readonly statistics: HeightStatistics;
  readonly seaLevelM?: number;
  readonly wrap: boolean;
  readonly settings: App['settings'];
}

function labelled(text: string, control: HTMLElement): HTMLElement {
  const tick = control instanceof HTMLInputElement && control.type === 'checkbox';
  return make('label', {}, ...(tick ? [control, text] : [text, control]));
}

function fill(select: HTMLSelectElement, options: readonly (readonly [string, string])[], chosen: string): void {
  select.replaceChildren(...options.map(([value, text]) => make('option', { value }, text)));
  select.value = chosen;
}

class ExportDialog {
  /** Undefined while the form has a fault. */
  plan?: ExportPlan;
  readonly submit = make('button', { type: 'button', id: 'apply' }, 'Export');
  readonly body: HTMLElement[];
  private readonly format = make('select', { name: 'format' });
  private readonly size = make('select', { name: 'size', title: 'A larger size gets more detail.' });
  private readonly tiles = make('select', { name: 'tiles' });
  private readonly lock = make('input', { type: 'checkbox', name: 'lock', title: SETTINGS.rangeLocked.help });
  private readonly ends = ['low', 'high'].map((name) => make('input', { type: 'number', name, step: 'any' }));
  private readonly meshError = make('input', { type: 'number', name: 'mesh error', step: 'any', placeholder: 'auto' });
  private readonly numbers = make('dl');
  private readonly remarks = make('div', { role: 'status' });
  /** The fields show it rounded. An end that is not edited keeps its exact value, so that codes do not shift. */
  private exactM: Pair = [0, 1];
  private readonly shown: (() => void)[] = [];

  constructor(
    private readonly form: Form,
    private readonly subject: Subject,
  ) {
    const { format, size, tiles, lock, ends, meshError } = this;
    const targets = [undefined, ...(Object.keys(TARGETS) as TargetName[])].map((name) => this.targetButton(name));
    const groups = Object.entries(LAYER_GROUPS).map(([title, layers]) =>
      make(
        'fieldset',
        {},
        make('legend', {}, title),
        ...Object.entries(layers).map(([name, label]) => labelled(label, this.layerBox(name as ExportLayer))),
      ),
    );
    const choices = make(
      'div',
      {},
      make(
        'div',
        { className: 'row' },
        labelled('Heights as', format),
        labelled('Size', size),
        labelled('Tiles', tiles),
      ),
      make(
        'div',
        { className: 'row' },
        labelled('Lock range', lock),
        labelled('from', ends[0]),
        labelled('to', ends[1]),
        'm',
      ),
      ...groups,
      make('div', { className: 'row' }, labelled('Mesh within', meshError), 'm of the heights'),
    );
    const sheet = make('div', { className: 'sheet' }, make('h3', {}, 'Numbers to type in'), this.numbers, this.remarks);
    this.body = [
      make('div', { className: 'row', role: 'group', ariaLabel: 'Export for' }, ...targets),
      make('div', { className: 'export' }, choices, sheet),
    ];
    format.onchange = () => this.change({ format: format.value as HeightFormat });
    const own = Math.max(subject.grid.width, subject.grid.height);
    const sizes = [own, ...OUTPUT_SIDES.filter((side) => side > own)].map((side) => {
      const { width, height } = sizeWithin(subject.grid, side);
      return [side === own ? '' : `${side}`, `${width} × ${height}${side > MAX_SIDE ? ', in tiles' : ''}`] as const;
    });
    fill(size, sizes, `${form.side ?? ''}`);
    size.onchange = () => {
      Object.assign(form, { side: Number(size.value) || undefined, tileSize: undefined });
      this.listOptions();
    };
    tiles.onchange = () => this.change({ tileSize: Number(tiles.value) || undefined });
    meshError.value = `${form.meshErrorM ?? ''}`;
    meshError.oninput = () => this.change({ meshErrorM: meshError.value ? meshError.valueAsNumber : undefined });
    lock.checked = subject.settings.rangeLocked;
    lock.onchange = () => {
      if (lock.checked && form.lastRangeM) this.showRange(form.lastRangeM);
      this.change({});
    };
    this.showRange([subject.settings.rangeLowM, subject.settings.rangeHighM]);
    for (const end of ends) end.oninput = () => this.change({});
    this.listOptions();
  }

  private targetButton(name: TargetName | undefined): HTMLElement {
    const { label, formats, layers } = targetOf(name);
    const element = button(label, () => {
      Object.assign(this.form, { target: name, format: formats[0], tileSize: undefined, layers: new Set(layers) });
      this.listOptions();
    });
    element.name = name ?? 'any';
    this.shown.push(() => element.setAttribute('aria-pressed', String(this.form.target === name)));
    return element;
  }

  private layerBox(name: ExportLayer): HTMLElement {
    const box = make('input', { type: 'checkbox', name });
    box.onchange = () => {
      this.form.layers[box.checked ? 'add' : 'delete'](name);
      this.change({});
    };
    this.shown.push(() => {
      box.disabled = (this.form.side ?? 0) > MAX_SIDE && !TILE_LAYERS.includes(name);
      box.checked = this.form.layers.has(name) && !box.disabled;
    });
    return box;
  }

  private listOptions(): void {
    const { form, subject } = this;
    const longest = form.side ?? Math.max(subject.grid.width, subject.grid.height);
    const tiled = longest > MAX_SIDE;
    const { formats, sides = tiled ? WORLD_TILE_SIZES : USUAL_TILE_SIZES, untiled } = targetOf(form.target);
    const sizes = untiled ? [] : sides.filter((side) => side < longest && 32 * (side - Number(!tiled)) >= longest);
    if (tiled) form.tileSize ??= sizes.findLast((side) => side <= 4097) ?? sides[0];
    fill(
      this.format,
      formats.map((name) => [name, HEIGHT_FORMATS[name].label]),
      form.format,
    );
    fill(
      this.tiles,
      [
        ...(tiled ? [] : [['', 'Only if needed'] as const]),
        ...sizes.map((side) => [`${side}`, `${side} × ${side}`] as const),
      ],
      `${form.tileSize ?? ''}`,
    );
    this.change({});
  }

  private showRange(rangeM: Pair): void {
    this.exactM = rangeM;
    for (const [index, end] of this.ends.entries()) end.value = formatForInput(rangeM[index]);
  }

  /** Settings take a range only when it is sound. */
  private lockedRange(): Pair | undefined {
    const { settings } = this.subject;
    if (this.lock.checked) {
      const [low, high] = this.ends.map(({ value, valueAsNumber }, index) =>
        value === formatForInput(this.exactM[index]) ? this.exactM[index] : valueAsNumber,
      );
      if (!(low < high)) throw new RangeError('The range needs two heights, the lower one first.');
      checkValue('The range', SETTINGS.rangeLowM, low);
      checkValue('The range', SETTINGS.rangeHighM, high);
      Object.assign(settings, { rangeLowM: low, rangeHighM: high });
    }
    settings.rangeLocked = this.lock.checked;
    return settings.rangeLocked ? [settings.rangeLowM, settings.rangeHighM] : undefined;
  }

  private change(changes: Partial<Form>): void {
    const form = Object.assign(this.form, changes);
    const { coded } = HEIGHT_FORMATS[form.format];
    let remarks: readonly string[];
    try {
      const { grid, statistics, seaLevelM, wrap } = this.subject;
      const order = tileOrderOf(form, grid);
      const [min, max] = form.side ? rangeWithDetail(statistics) : [statistics.min, statistics.max];
      this.plan = planExport(
        form.side ? resampledGrid(grid, sizeWithin(grid, form.side)) : grid,
        { ...statistics, min, max },
        { ...form, rangeM: coded ? this.lockedRange() : undefined },
        seaLevelM,
        order && planTiles(grid, wrap, order).layout,
      );
      this.submit.textContent = order ? 'Export to a folder…' : 'Export';
      if (coded && !this.lock.checked) this.showRange(this.plan.rangeM);
      remarks = form.layers.size > 0 ? this.plan.warnings : ['Choose something to export.'];
    } catch (error) {
      this.plan = undefined;
      remarks = [messageOf(error)];
    }
    const rows = this.plan ? numbersOf(this.plan) : [];
    this.numbers.replaceChildren(...rows.flatMap(([label, value]) => [make('dt', {}, label), make('dd', {}, value)]));
    this.remarks.replaceChildren(...remarks.map((text) => make('p', {}, text)));
    this.meshError.disabled = !form.layers.has('mesh');
    this.lock.disabled = !coded;
    for (const end of this.ends) end.disabled = !coded || !this.lock.checked;
    this.submit.disabled = !this.plan || form.layers.size === 0;
    for (const show of this.shown) show();
  }
}

/** Changes the form and the locked range as the person does. */
export function askForExport(form: Form, subject: Subject): Promise<ExportPlan | 'view' | undefined> {
  return ask<ExportPlan | 'view' | undefined>('Export', (answer) => {
    const dialog = new ExportDialog(form, subject);
    dialog.submit.onclick = () => answer(dialog.plan);
    const view = button('Picture of the view', () => answer('view'));
    view.name = 'view';
    return { body: dialog.body, buttons: [view, dialog.submit] };
  });
}
