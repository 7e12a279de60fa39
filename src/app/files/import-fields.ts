/** The parts that the dialogs for opening and resampling are made of. */
import './import.css';
import { make } from '../page.ts';

export function numberField(
  name: string,
  limits: { min?: number; max?: number; whole?: boolean } = {},
): HTMLInputElement {
  const { min = '', max = '', whole } = limits;
  return make('input', {
    type: 'number',
    name,
    min: `${min}`,
    max: `${max}`,
    step: whole ? '1' : 'any',
    required: true,
  });
}

export function choiceField(name: string, choices: Readonly<Record<string, string>>): HTMLSelectElement {
  return make('select', { name }, ...Object.entries(choices).map(([value, text]) => make('option', { value }, text)));
}

export function labelled(label: string, field: HTMLElement, unit = ''): HTMLElement {
  return make('label', {}, make('span', {}, label), field, make('span', {}, unit));
}

/** It starts hidden. */
export function group(legend: string, ...rows: HTMLElement[]): HTMLFieldSetElement {
  return make('fieldset', { hidden: true, disabled: true }, make('legend', {}, legend), ...rows);
}

/** A hidden group is also disabled, so that its fields are not checked. */
export function reveal(fieldset: HTMLFieldSetElement, shown = true): void {
  Object.assign(fieldset, { hidden: !shown, disabled: !shown });
}

/** The form, and a button for outside it. Enter in a field presses it too. */
export function formWith(
  label: string,
  submit: () => void,
  ...parts: HTMLElement[]
): [HTMLFormElement, HTMLButtonElement] {
  const form = make('form', { id: 'import-form' }, ...parts);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  const press = make('button', { type: 'submit', id: 'apply' }, label);
  press.setAttribute('form', form.id);
  return [form, press];
}
