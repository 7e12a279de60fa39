/** Edits where a material lies. The map follows each change. */
import './rules.css';
import type { BiomeTable, Material } from '../../api/index.ts';
import { classesOf, QUANTITIES, type Quantity, type Rule, WATERS } from '../../api/maps.ts';
import { messageOf } from '../../core/errors.ts';
import { ask, button, closer } from '../dialog.ts';
import { choiceField } from '../files/import-fields.ts';
import { make } from '../page.ts';

const LABELS: Readonly<Record<string, string>> = {
  ...Object.fromEntries(Object.entries(QUANTITIES).map(([name, { label }]) => [name, label])),
  water: 'Water',
  biomes: 'Biome',
};
const OPEN = [null, null];

function fieldsOf(rule: Rule, key: keyof Rule, biomes: readonly string[], set: (value: unknown) => void): Node[] {
  if (key === 'water' || key === 'biomes') {
    const options = (key === 'water' ? WATERS : biomes).map((value) =>
      make('option', { value, selected: [rule[key]].flat().includes(value) }, value),
    );
    const field = make('select', { name: key, multiple: key === 'biomes', ariaLabel: LABELS[key] }, ...options);
    field.onchange = () => set(key === 'water' ? field.value : [...field.selectedOptions].map(({ value }) => value));
    return [field];
  }
  const { label, unit, fade } = QUANTITIES[key as Quantity];
  const inputs = ['from', 'to', 'fade'].map((word, place) =>
    make('input', {
      type: 'number',
      step: 'any',
      name: `${key} ${word}`,
      ariaLabel: `${label}, ${word}`,
      placeholder: place < 2 ? 'any' : `${fade}`,
      value: `${rule[key]?.[place] ?? ''}`,
    }),
  );
  for (const input of inputs)
    input.oninput = () =>
      set(
        inputs
          .map(({ value }) => (value === '' ? null : Number(value)))
          .filter((own, place) => place < 2 || own !== null),
      );
  return [
    inputs[0],
    make('span', {}, 'to'),
    inputs[1],
    make('span', {}, 'fading over'),
    inputs[2],
    make('small', {}, unit),
  ];
}

export async function askForRules(
  { name, where }: Material,
  table: BiomeTable,
  apply: (where: readonly Rule[]) => Promise<void>,
): Promise<void> {
  const biomes = classesOf(table).flatMap((own, id) => (id === 0 || id === 3 ? [] : own.name));
  const [list, fault] = [make('div', { className: 'rules' }), make('p', { role: 'alert' })];
  let rules = where;
  const set = (next: readonly Rule[], redraws = true): void => {
    rules = next;
    void apply(rules)
      .then(() => '', messageOf)
      .then((text) => fault.replaceChildren(text));
    if (redraws) draw();
  };
  const ruleOf = (rule: Rule, index: number): HTMLElement => {
    const change = (key: string, value: unknown, redraws: boolean): void => {
      const entries = Object.entries({ ...rules[index], [key]: value }).filter(([, own]) => own !== undefined);
      set(rules.with(index, Object.fromEntries(entries)), redraws);
    };
    const rows = (Object.keys(rule) as (keyof Rule)[]).map((key) =>
      make(
        'div',
        {},
        make('strong', {}, LABELS[key]),
        ...fieldsOf(rule, key, biomes, (value) => change(key, value, false)),
        closer(`Remove ${LABELS[key]}`, () => change(key, undefined, true)),
      ),
    );
    const more = choiceField('condition', {
      '': 'And…',
      ...Object.fromEntries(Object.entries(LABELS).filter(([key]) => !(key in rule))),
    });
    more.ariaLabel = 'Add a condition';
    more.onchange = () => change(more.value, { water: 'dry', biomes: [] }[more.value] ?? OPEN, true);
    const foot = make(
      'div',
      {},
      more,
      button('Remove this rule', () => set(rules.toSpliced(index, 1))),
    );
    return make('fieldset', {}, make('legend', {}, index === 0 ? 'Where' : 'Or where'), ...rows, foot);
  };
  const draw = (): void =>
    list.replaceChildren(
      ...(rules.length > 0
        ? rules.map(ruleOf)
        : [make('p', {}, 'It has no rules, so it lies only where it is painted.')]),
    );
  draw();
  await ask(`Where ${name} lies`, () => ({
    body: [list, fault],
    buttons: [button('Add a rule', () => set([...rules, { slopeDeg: [30, null] }]))],
  }));
}
