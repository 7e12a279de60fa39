/** The table of materials: a list to choose from, the brush, and the chosen material's look. */
import type GUI from 'lil-gui';
import type { Action } from '../../api/editing.ts';
import type { Material } from '../../api/index.ts';
import { MAX_MATERIALS, STANDARD_MATERIALS, TEXTURES } from '../../api/maps.ts';
import type { App } from '../app.ts';
import { chooseFile, download } from '../files/files.ts';
import { watch } from '../observable.ts';
import { make, report, tell } from '../page.ts';
import { SLIDING_MS } from '../workspace.ts';
import { addButtons, addColour, addFinishedText, addParameter } from './controls.ts';
import { toolButton } from './sculpt.ts';

const TEXTURE = {
  label: 'Texture',
  choices: Object.keys(TEXTURES),
  default: 'soil',
  help: 'How it looks from close by. Trees, scree and rock get scatter points.',
};
const TINT = {
  label: 'Biome tint',
  unit: '%',
  min: 0,
  max: 100,
  integer: true,
  default: 0,
  help: 'How far it takes on its biome’s colour.',
};

export function addMaterials(app: App, folder: GUI): void {
  const all = (): readonly Material[] => app.map?.terrain.materials.materials ?? STANDARD_MATERIALS.materials;
  const index = (): number => all().indexOf(app.material);
  let last: { action: Action; atMs: number } | undefined;
  /** An edit may wait for a step to end, so it is made to the table as it is then. */
  const set = (label: string, edit: (now: readonly Material[]) => readonly Material[]): Promise<void> => {
    const atMs = performance.now();
    last = { action: last?.action.label === label && atMs - last.atMs < SLIDING_MS ? last.action : { label }, atMs };
    const done = app.map?.terrain.setCartography(last.action, ({ materials }) => ({
      materials: { materials: edit(materials.materials) },
    }));
    return app.track(done ?? Promise.resolve());
  };
  const change = (changes: Partial<Material>): Promise<void> => {
    const place = index();
    return set(`${app.material.name}’s ${Object.keys(changes)[0]}`, (now) =>
      now.with(place, { ...now[place], ...changes }),
    );
  };

  const list = make('div', { className: 'materials', role: 'group', ariaLabel: 'Materials' });
  folder.$children.append(list);
  watch(() => {
    for (const [place, { id, name, colour }] of all().entries()) {
      const button =
        (list.children[place] as HTMLElement | undefined) ?? list.appendChild(make('button', { type: 'button' }));
      Object.assign(button, {
        textContent: name,
        ariaPressed: String(place === index()),
        onclick: () => Object.assign(app, { materialId: id ?? name }),
      });
      button.style.borderLeftColor = colour;
    }
    while (list.children.length > all().length) list.lastChild?.remove();
  });
  const editRules = async (): Promise<void> => {
    const { askForRules } = await import('./rules-dialog.ts');
    const [before, place, action] = [all(), index(), { label: `${app.material.name}’s rules` }];
    const terrain = app.map?.terrain;
    if (place === 0) return tell('The first material lies wherever no other does, so it has no rules.');
    if (terrain)
      await askForRules(before[place], terrain.biomes, (where) =>
        terrain.setCartography(action, { materials: { materials: before.with(place, { ...before[place], where }) } }),
      );
  };
  addButtons(folder, [
    toolButton(app, app.tools.material),
    {
      label: 'Rules…',
      help: 'Where the chosen material lies: by height, slope, wetness, biome and more.',
      press: () => editRules().catch(report),
    },
  ]);
  addFinishedText(folder, 'material name', 'Name', 'Exports name its layer or band after it.', {
    get: () => app.material.name,
    // Its strokes go on calling it what they did.
    set: (name) => change({ name, id: app.material.id ?? app.material.name }),
  });
  for (const [key, label] of [
    ['colour', 'Colour'],
    ['secondColour', 'Second colour'],
  ] as const)
    addColour(folder, `material ${key}`, label, 'It varies between its two colours.', {
      get: () => app.material[key] ?? app.material.colour,
      set: (colour) => change({ [key]: colour }),
    });
  addParameter(folder, 'material texture', TEXTURE, {
    get: () => app.material.texture,
    set: (texture) => change({ texture: texture as never }),
  });
  addParameter(folder, 'material tint', TINT, {
    get: () => app.material.biomeTintPercent ?? 0,
    set: (percent) => change({ biomeTintPercent: percent as number }),
  });

  const move = (way: number) => (): unknown => {
    const place = index();
    return (
      all()[place + way] &&
      set('Order of materials', (now) => now.with(place, now[place + way]).with(place + way, now[place]))
    );
  };
  const add = (): unknown =>
    set('Add a material', (now) => {
      const names = Array.from({ length: 2 * MAX_MATERIALS + 1 }, (_, count) => `Material ${count + 1}`);
      const name = names.find((own) => now.every((other) => other.name !== own && other.id !== own)) as string;
      app.materialId = name;
      return [...now, { name, texture: 'soil', colour: '#8a6f4d', where: [] }];
    });
  const remove = (): unknown => {
    const place = index();
    return set('Remove a material', (now) => now.toSpliced(place, 1));
  };
  addButtons(folder, [
    { label: 'Add material', help: 'A new one on top, with no rules. Paint it, or give it some.', press: add },
    { label: 'Under', help: 'Moves it earlier in the list. Each material lies over those before it.', press: move(-1) },
    { label: 'Over', help: 'Moves it later in the list.', press: move(1) },
    {
      label: 'Remove',
      help: 'Takes the chosen material out of the table.',
      press: remove,
    },
  ]);
  addButtons(folder, [
    {
      label: 'Open table…',
      help: 'Replaces the materials with those of a JSON file. You can also drop one on the page.',
      press: chooseFile,
    },
    {
      label: 'Save table',
      help: 'Saves the materials as JSON, for another map or the command line.',
      press: () =>
        download('materials.json', new TextEncoder().encode(JSON.stringify({ materials: all() }, undefined, 2))),
    },
    {
      label: 'Standard table',
      help: 'Returns to the standard materials.',
      press: () => set('Standard materials', () => STANDARD_MATERIALS.materials),
    },
  ]);
}
