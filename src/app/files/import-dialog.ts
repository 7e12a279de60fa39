/** Shows what was understood of a file, and asks for what it does not say. */

import {
  type ByteOrder,
  type HeightUnit,
  MAX_FILE_SIDE,
  type MissingOptionError,
  type ReadOptions,
} from '../../api/formats.ts';
import { messageOf } from '../../core/errors.ts';
import { MAX_CELL_SIZE_M, MIN_CELL_SIZE_M, MIN_SIDE } from '../../core/grid.ts';
import { ask, paintMap } from '../dialog.ts';
import { make, sleep } from '../page.ts';
import { type Files, fileTask } from './files.ts';
import { choiceField, formWith, group, labelled, numberField, reveal } from './import-fields.ts';
import { FitOffer } from './import-fit.ts';
import type { Preview } from './import-preview.ts';
import { describeCells, describeHeights } from './import-text.ts';

/** The file is read again once typing has paused for this long. */
const TYPING_MS = 250;
const UNIT_LABELS: Readonly<Record<HeightUnit | '', string>> = {
  '': 'As stated',
  m: 'Metres',
  dm: 'Decimetres',
  cm: 'Centimetres',
  mm: 'Millimetres',
  km: 'Kilometres',
  ft: 'Feet',
  'us-ft': 'US survey feet',
};

/** A group appears once the file has left it unsaid, and follows the guess until the person changes it. */
class Questions {
  private readonly sides = { min: MIN_SIDE, max: MAX_FILE_SIDE, whole: true };
  private readonly width = numberField('width', this.sides);
  private readonly height = numberField('height', this.sides);
  private readonly order = choiceField('byteOrder', { little: 'Little-endian', big: 'Big-endian' });
  private readonly cell = numberField('cellSizeM', { min: MIN_CELL_SIZE_M, max: MAX_CELL_SIZE_M });
  private readonly low = numberField('lowM');
  private readonly high = numberField('highM');
  private readonly unit = choiceField('heightUnit', UNIT_LABELS);
  private readonly scale = numberField('heightScale');
  private readonly nodata = numberField('nodata');
  private readonly smooth = make('input', { type: 'checkbox', name: 'smoothTerraces' });
  private readonly fill = make('input', { type: 'checkbox', name: 'fillVoids' });
  readonly groups = {
    size: group('', labelled('Width', this.width, 'cells'), labelled('Height', this.height, 'cells')),
    order: group('', labelled('Byte order', this.order)),
    cell: group('', labelled('Cell size', this.cell, 'm')),
    range: group('', labelled('Black is', this.low, 'm'), labelled('White is', this.high, 'm')),
    unit: group('', labelled('Height unit', this.unit), labelled('Multiply values by', this.scale)),
    nodata: group('', labelled('Void value', this.nodata)),
    fill: group('', labelled('Fill voids', this.fill)),
    smooth: group('', labelled('Smooth terraces', this.smooth)),
  };
  private readonly answered = new Set<HTMLElement>();

  /** With `all`, it also asks about what the file does state. */
  constructor(
    missing: MissingOptionError | undefined,
    private readonly all: boolean,
  ) {
    for (const one of Object.values(this.groups)) one.oninput = () => this.answered.add(one);
    for (const field of [this.scale, this.nodata]) Object.assign(field, { required: false, placeholder: 'as stated' });
    if (missing?.option !== 'size') return;
    reveal(this.groups.size);
    this.answered.add(this.groups.size);
    this.width.value = `${missing.size?.width ?? ''}`;
    this.height.value = `${missing.size?.height ?? ''}`;
  }

  get complete(): boolean {
    return [this.width, this.height, this.cell, this.low, this.high, this.scale, this.nodata].every((field) =>
      field.checkValidity(),
    );
  }

  get options(): ReadOptions {
    const { groups, answered } = this;
    return {
      ...(answered.has(groups.size) && {
        size: { width: this.width.valueAsNumber, height: this.height.valueAsNumber },
      }),
      ...(answered.has(groups.order) && { byteOrder: this.order.value as ByteOrder }),
      ...(answered.has(groups.cell) && { cellSizeM: this.cell.valueAsNumber }),
      ...(answered.has(groups.range) && { rangeM: [this.low.valueAsNumber, this.high.valueAsNumber] as const }),
      ...(this.unit.value && { heightUnit: this.unit.value as HeightUnit }),
      ...(this.scale.value && { heightScale: this.scale.valueAsNumber }),
      ...(this.nodata.value && { nodata: this.nodata.valueAsNumber }),
      fillVoids: this.fill.checked,
      smoothTerraces: this.smooth.checked,
    };
  }

  follow({ assumed, size, cellSizeM, rangeM, terraced, statistics }: Preview): void {
    const guess = (
      name: keyof Questions['groups'],
      unsaid: unknown,
      ...values: [{ value: string }, unknown][]
    ): void => {
      if (this.answered.has(this.groups[name])) return;
      reveal(this.groups[name], Boolean(unsaid));
      for (const [field, value] of values)
        field.value = `${typeof value === 'number' ? Number(value.toPrecision(7)) : value}`;
    };
    guess('size', assumed.size, [this.width, size.width], [this.height, size.height]);
    guess('order', assumed.byteOrder, [this.order, assumed.byteOrder]);
    guess('cell', assumed.cellSize || this.all, [this.cell, Math.sqrt(cellSizeM[0] * cellSizeM[1])]);
    guess('range', assumed.range, [this.low, rangeM?.[0] ?? 0], [this.high, rangeM?.[1] ?? 1]);
    // A range and a unit would each settle the heights.
    guess('unit', (assumed.heightUnit || this.all) && this.groups.range.hidden);
    guess('nodata', this.all);
    guess('fill', statistics.voids > 0);
    guess('smooth', terraced);
  }
}

function factsOf(name: string, { format, size, cellSizeM, statistics, oversize }: Preview): HTMLElement[] {
  const facts = {
    File: name,
    'Read as': format,
    Size: `${size.width} × ${size.height} cells of ${describeCells(cellSizeM)}`,
    Heights: oversize ? `about ${describeHeights({ ...statistics, voids: 0 })}` : describeHeights(statistics),
  };
  return Object.entries(facts).flatMap(([term, text]) => [make('dt', {}, term), make('dd', {}, text)]);
}

/** Resolves with the options to open the file with, or with undefined if the person thinks better of it. */
export function askAboutFile(files: Files, question?: MissingOptionError | 'all'): Promise<ReadOptions | undefined> {
  const [file] = files;
  const missing = question === 'all' ? undefined : question;
  return ask<ReadOptions>('Open a heightmap', (answer, closed) => {
    const canvas = make('canvas', { role: 'img', ariaLabel: 'A preview', width: 1, height: 1 });
    const picture = make('div', { className: 'picture' }, canvas);
    const facts = make('dl', {}, make('dt', {}, 'File'), make('dd', {}, file.name));
    const remarks = make('div', { className: 'remarks', role: 'status' });
    const questions = new Questions(missing, question === 'all');
    const fit = new FitOffer(picture);
    picture.append(fit.frame);
    const submit = (): void => answer({ ...questions.options, ...fit.chosen });
    const [form, press] = formWith('Open', submit, fit.fields, ...Object.values(questions.groups));
    const say = (notes: readonly string[], problem?: string): void => {
      const lead = problem === undefined ? [] : [make('p', { className: 'problem' }, problem)];
      remarks.replaceChildren(...lead, ...notes.map((note) => make('p', {}, note)));
      press.disabled = problem !== undefined;
    };
    const sizeNote = missing?.option === 'size' ? [missing.message.replace(`${file.name}: `, '')] : [];

    let reading = new AbortController();
    const read = async (delayMs: number): Promise<void> => {
      reading.abort();
      reading = new AbortController();
      const signal = AbortSignal.any([closed, reading.signal]);
      picture.ariaBusy = `${questions.complete}`;
      if (!questions.complete) return;
      try {
        await sleep(delayMs);
        const preview = await fileTask('preview', { files, options: questions.options }, signal);
        const first = fit.fields.hidden && !form.querySelector(':enabled');
        paintMap(canvas, preview, false);
        picture.style.setProperty('--aspect', `${preview.size.width / preview.size.height}`);
        facts.replaceChildren(...factsOf(file.name, preview));
        questions.follow(preview);
        fit.offer(preview);
        say([...(delayMs === 0 ? sizeNote : []), ...preview.warnings], preview.problem);
        if (first) form.querySelector<HTMLElement>('input:enabled, select:enabled')?.focus();
      } catch (error) {
        if (signal.aborted) return;
        say([], messageOf(error).replace(`${file.name}: `, ''));
      }
      picture.ariaBusy = 'false';
    };
    form.oninput = () => {
      press.disabled = false;
      void read(TYPING_MS);
    };
    say(sizeNote);
    press.disabled = true;
    void read(0);
    const side = make('div', { className: 'side' }, facts, form);
    return {
      body: [make('div', { className: 'import' }, make('div', { className: 'stage' }, picture), side, remarks)],
      buttons: [press],
    };
  });
}
