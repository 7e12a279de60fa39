/** Builds lil-gui controls from parameter tables. Each shows the present value of whatever observable state it is bound to. */

import type GUI from 'lil-gui';
import type { Controller } from 'lil-gui';
import { checkValue, type NumberParameter, numberOrText, type Parameter, rangeOf } from '../../api/parameters.ts';
import { clamp } from '../../core/math.ts';
import { watch } from '../observable.ts';
import { byId, clearErrors, make, report } from '../page.ts';

export interface Binding<T = number | boolean | string> {
  get(): T;
  set(value: T): void;
}

export type Slider = Pick<NumberParameter, 'min' | 'max' | 'wide'>;

export interface Button {
  readonly label: string;
  readonly help: string;
  press(): unknown;
  /** For a button that shows a state. */
  pressed?(): boolean;
}

/** A wide slider is a cube law: it gives the small values room, and still reaches zero. */
const WIDE_POWER = 3;

export function bindTo<T extends object, K extends keyof T>(object: T, key: K, then?: () => void): Binding<T[K]> {
  return {
    get: () => object[key],
    set: (value) => {
      object[key] = value;
      then?.();
    },
  };
}

/** A long row of zeros would not fit its box. */
function textOf(value: number): string {
  return value === 0 || (Math.abs(value) >= 1e-5 && Math.abs(value) < 1e6)
    ? String(value)
    : value.toExponential().replace('+', '');
}

/** A press on a button ends the typing in a box. If the text is refused, the button must not act on the old value. */
function ignoreClickUnderWay(): void {
  const over = new AbortController();
  const options = { capture: true, signal: over.signal };
  addEventListener('click', (event) => (event.target as Element).closest('button') && event.stopPropagation(), options);
  for (const type of ['pointerdown', 'keydown']) addEventListener(type, () => over.abort(), options);
}

function asProperty<T>({ get, set }: Binding<T>): { value: T } {
  return Object.defineProperty({ value: get() }, 'value', { get, set });
}

/** `slider` is the part of a number's range that its slider spans. */
export function addParameter(
  folder: GUI,
  name: string,
  parameter: Parameter,
  binding: Binding,
  slider?: Slider,
): Controller {
  if ('min' in parameter) return addNumber(folder, name, parameter, binding as Binding<number>, slider);
  const controller = folder.add(
    asProperty(binding),
    'value',
    'choices' in parameter ? [...parameter.choices] : undefined,
  );
  return describe(passOnEveryChoice(controller), name, parameter.label, parameter.help);
}

export function addText(folder: GUI, name: string, label: string, help: string, binding: Binding<string>): Controller {
  return describe(folder.add(asProperty(binding), 'value'), name, label, help);
}

/** It is set only once the typing has ended. */
export function addFinishedText(
  folder: GUI,
  name: string,
  label: string,
  help: string,
  binding: Binding<string>,
): Controller {
  let typed: string | undefined;
  const draft: Binding<string> = {
    get: () => [binding.get(), typed].findLast((own) => own !== undefined) as string,
    set: (text) => {
      typed = text;
    },
  };
  return addText(folder, name, label, help, draft).onFinishChange((text: string) => {
    typed = undefined;
    binding.set(text);
  });
}

export function addColour(
  folder: GUI,
  name: string,
  label: string,
  help: string,
  binding: Binding<string>,
): Controller {
  return describe(passOnEveryChoice(folder.addColor(asProperty(binding), 'value')), name, label, help);
}

/** Buttons side by side. */
export function addButtons(folder: GUI, buttons: readonly Button[]): HTMLElement {
  const row = make('div', { className: 'buttons' });
  folder.$children.append(row);
  for (const button of buttons) {
    const controller = folder.add({ press: () => void button.press() }, 'press');
    row.append(describe(controller, button.label, button.label, button.help).domElement);
    const { pressed } = button;
    if (pressed) watch(() => controller.$disable.setAttribute('aria-pressed', String(pressed())));
  }
  return row;
}

/**
 * lil-gui drops a value that equals the present one. But an edit can be waiting for a step to end, and then a return to
 * the present value is a change too.
 */
function passOnEveryChoice(controller: Controller): Controller {
  let last: unknown;
  controller.setValue = (value: unknown): Controller => {
    const repeated = value === controller.getValue() && value === (last ?? value);
    last = value;
    if (repeated) return controller;
    Object.assign(controller.object, { value });
    return controller.updateDisplay();
  };
  return controller;
}

function describe(controller: Controller, name: string, label: string, help: string): Controller {
  const { domElement } = controller.name(label);
  domElement.dataset.name = name;
  domElement.title = help;
  for (const type of ['pointerenter', 'focusin']) {
    domElement.addEventListener(type, () => {
      byId('help').textContent = help;
    });
  }
  watch(() => controller.updateDisplay());
  return controller;
}

/** lil-gui's slider holds a position from 0 to 1. Its text box clamps in silence, so ours takes its place. */
function addNumber(
  folder: GUI,
  name: string,
  parameter: NumberParameter,
  binding: Binding<number>,
  slider?: Slider,
): Controller {
  const { min, max, wide, integer, label, unit, help } = { ...parameter, ...slider };
  // The law is about zero when the range spans it.
  const [origin, power] = [Math.max(min, 0), wide ? WIDE_POWER : 1];
  const bend = (value: number, exponent: number): number => Math.sign(value) * Math.abs(value) ** exponent;
  const [low, high] = [min, max].map((end) => bend(end - origin, 1 / power));
  const round = (value: number): number => clamp(integer ? Math.round(value) : Number(value.toPrecision(3)), min, max);
  const position: Binding<number> = {
    get: () => (bend(binding.get() - origin, 1 / power) - low) / (high - low),
    set: (share) => set(round(origin + bend(low + share * (high - low), power))),
  };
  const controller = passOnEveryChoice(folder.add(asProperty(position), 'value', 0, 1, 0.001));
  describe(controller, name, label, `${help} It is ${rangeOf(parameter)}.`);
  controller.$name.append(make('span', { className: 'unit' }, unit));

  const input = make('input', { type: 'text', inputMode: min < 0 ? 'text' : 'decimal' });
  input.setAttribute('aria-labelledby', controller.$name.id);
  controller.$disable.replaceWith(input);
  let typing = false;
  const show = (): void => {
    const text = textOf(binding.get());
    if (!typing) input.value = text;
  };
  const set = (value: number): void => {
    binding.set(value);
    input.value = textOf(value);
  };
  input.oninput = () => {
    typing = true;
  };
  input.onchange = () => {
    typing = false;
    const value = numberOrText(input.value);
    try {
      checkValue(label, parameter, value);
      clearErrors();
      set(value as number);
    } catch (error) {
      report(error);
      show();
      if (document.activeElement !== input) ignoreClickUnderWay();
    }
  };
  input.onkeydown = (event) => {
    const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const before = binding.get();
    position.set(clamp(position.get() + 0.01 * direction, 0, 1));
    if (integer && input.value === textOf(before)) set(round(before + direction));
  };
  watch(show);
  return controller;
}
