/** A map's steps and its history, as a project holds them. What they share is written once. */
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { changesOf, checkCartography } from '../../cartography/cartography.ts';
import { checkBiomeTable } from '../../climate/biomes.ts';
import { messageOf } from '../../core/errors.ts';
import { withChanges } from '../../domain/parameters.ts';
import type { Entries, Entry, Revision } from '../../engine/history/undo-history.ts';
import { TERRAIN_PARAMETERS, type TerrainParameters } from '../../engine/parameters.ts';
import { checkSteps } from '../../engine/steps/check.ts';
import { materialStrokesIn, type Step, type StepPicture, type StepStroke } from '../../engine/steps/step.ts';
import { damagedProject } from './damaged.ts';
import type { Manifest, Project } from './manifest.ts';

type StoredEntry = NonNullable<Manifest['history']>['undo'][number];

function numberIn<T>(known: Map<T, number>, value: T): number {
  return known.get(value) ?? known.set(value, known.size).size - 1;
}

export function wordsOfPicture(values: string): Uint32Array<ArrayBuffer> {
  return Uint32Array.from(new Uint16Array(fromBase64(values).slice().buffer));
}

/** `pictures` are the values that go into parts. A stroke that has been written before is its number among all. */
export function storeSteps(
  now: Revision,
  entries?: Entries,
): Pick<Manifest, 'steps' | 'history'> & { pictures: string[] } {
  const [pictures, strokes] = [new Map<string, number>(), new Map<StepStroke, number>()];
  const stored = (step: Step): unknown => {
    if (step.type === 'strokes') {
      const written = (stroke: StepStroke): unknown => {
        const before = strokes.get(stroke);
        numberIn(strokes, stroke);
        return before ?? stroke;
      };
      return { ...step, strokes: step.strokes.map(written) };
    }
    return 'picture' in step && step.picture
      ? { ...step, picture: { ...step.picture, values: numberIn(pictures, step.picture.values) } }
      : step;
  };
  const all = [...now.steps];
  const places = new Map(all.map((step, index) => [step, index]));
  const placeOf = (step: Step): number =>
    places.get(step) ?? (places.set(step, all.push(step) - 1).get(step) as number);
  const entryOf = ({
    action: { label },
    revision: { steps, parameters, biomes, cartography },
  }: Entry): StoredEntry => ({
    label,
    steps: steps.map(placeOf),
    parameters: Object.fromEntries(
      Object.entries(parameters).filter(([name, value]) => value !== now.parameters[name as keyof TerrainParameters]),
    ),
    biomes: biomes === now.biomes ? undefined : biomes,
    cartography: changesOf(cartography, now.cartography),
  });
  const history = entries && { undo: entries.undo.map(entryOf), redo: entries.redo.map(entryOf) };
  const written = all.map(stored);
  return {
    steps: written.slice(0, now.steps.length),
    history: history && { ...history, steps: written.slice(now.steps.length) },
    pictures: [...pictures.keys()],
  };
}

type StoredStep = { type?: unknown; strokes?: unknown; picture?: StepPicture };

/** Copies of the steps. A stroke is written once, and after that by its number. */
function withWholeStrokes(steps: readonly unknown[]): StoredStep[] {
  const written: unknown[] = [];
  const whole = (own: unknown): unknown => written[typeof own === 'number' ? own : written.push(own) - 1];
  return (steps as StoredStep[]).map((step) => ({
    ...step,
    ...(Array.isArray(step?.strokes) && { strokes: step.strokes.map(whole) }),
  }));
}

async function readAll({ manifest: { steps, history }, part }: Project): Promise<Step[]> {
  const [pictures, all] = [new Map<unknown, string>(), [] as Step[]];
  for (const step of withWholeStrokes([...steps, ...(history?.steps ?? [])])) {
    if (step.picture) {
      const { width, height, values: number } = step.picture;
      const values =
        pictures.get(number) ??
        toBase64(new Uint8Array(Uint16Array.from(await part(`pictures/${number}`, width * height)).buffer));
      pictures.set(number, values);
      step.picture = { ...step.picture, values };
    }
    all.push(step as Step);
  }
  for (const step of all.slice(steps.length)) checkSteps([step]);
  checkSteps(all.slice(0, steps.length));
  return all;
}

/** `now` is the map without its steps. */
export async function readSteps(project: Project, now: Revision): Promise<{ steps: Step[]; entries: Entries }> {
  const { steps, history } = project.manifest;
  try {
    const all = await readAll(project);
    const entryOf = ({ label, steps: places, parameters, biomes, cartography }: StoredEntry): Entry => {
      if (places.some((place) => place >= all.length)) throw new Error('its history names a step that is not there');
      const revision = {
        start: now.start,
        steps: places.map((place) => all[place]),
        parameters:
          Object.keys(parameters).length > 0
            ? withChanges(TERRAIN_PARAMETERS, now.parameters, parameters)
            : now.parameters,
        biomes: biomes ? checkBiomeTable(biomes) : now.biomes,
        cartography: cartography ? checkCartography({ ...now.cartography, ...cartography }) : now.cartography,
      };
      return { action: { label }, revision };
    };
    return {
      steps: all.slice(0, steps.length),
      entries: { undo: history?.undo.map(entryOf) ?? [], redo: history?.redo.map(entryOf) ?? [] },
    };
  } catch (error) {
    throw damagedProject(`its steps cannot be read (${messageOf(error).replace(/\.$/, '')})`);
  }
}

/** For work that reads no other step. */
export function storedMaterialStrokes({ manifest }: Project): StepStroke[] {
  return materialStrokesIn(checkSteps(withWholeStrokes(manifest.steps).filter(({ type }) => type === 'strokes')));
}
