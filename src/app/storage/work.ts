import type { BiomeTable, Step } from '../../api/index.ts';
import { ALL_PROCESSES, type Cartography, changesOf, STORM, stepsOf } from '../../api/maps.ts';
import type { FullRecipe } from '../../api/worlds.ts';
import { Observable } from '../observable.ts';
import { isAsked, type OpenMap } from '../open-map.ts';

const numbers = new WeakMap<Step, number>();
let counted = 0;

/** A step is never changed, so this tells it from any other. */
function numberOf(step: Step): number {
  return numbers.get(step) ?? (numbers.set(step, ++counted).get(step) as number);
}

/** What a map holds that can be counted. Undo turns each figure back with the map. */
function groundOf({ terrain, lesson }: OpenMap, withStorm: boolean): string {
  // A lesson is there to be run, and gives the same again.
  const runs = lesson
    ? []
    : ALL_PROCESSES.map((process) => (withStorm || process !== STORM) && stepsOf(process, terrain.clock));
  const steps = lesson ? [] : terrain.steps.filter((step) => withStorm || isAsked(step));
  return `${[terrain.edits, ...runs, ...steps.map((step) => numberOf(step))]}`;
}

/** Tells whether a map holds a person's work, by comparing it with what was opened. */
export class WorkCheck extends Observable {
  /** Whether all of its rain is what the app started by itself, with the settings that it opened with. */
  ownRain = false;
  private ground: readonly string[] = [];
  private readonly parameters: string;
  private readonly tables: { readonly biomes: BiomeTable; readonly cartography: Cartography };
  private draft = '';

  /** `before` says what work it held when it was opened, which no comparison can show. */
  constructor(
    private readonly map: OpenMap,
    draft: FullRecipe,
    private before?: 'ground' | 'settings',
  ) {
    super();
    this.parameters = JSON.stringify(map.terrain.parameters);
    this.tables = { biomes: map.terrain.biomes, cartography: map.terrain.state.cartography };
    this.takeGround();
    this.takeDraft(draft);
  }

  /** Whether a reset would lose any. */
  get inGround(): boolean {
    return this.before === 'ground' || groundOf(this.map, !this.ownRain) !== this.ground[Number(!this.ownRain)];
  }

  /** `draft` is the world that Generate would make, with any sketch. */
  any(draft: FullRecipe): boolean {
    return (
      this.before !== undefined ||
      this.inGround ||
      this.otherSettings ||
      this.otherTables ||
      JSON.stringify(draft) !== this.draft
    );
  }

  /** For each step of a model. */
  stepped(): void {
    if (this.ownRain && this.otherSettings) this.ownRain = false;
  }

  /** The ground has been reset, and what it held is kept elsewhere. */
  groundWasReset(): void {
    this.before &&= 'settings';
    this.takeGround();
  }

  /** This draft is no work on this map. */
  takeDraft(draft: FullRecipe): void {
    this.draft = JSON.stringify(draft);
  }

  private get otherSettings(): boolean {
    return JSON.stringify(this.map.terrain.parameters) !== this.parameters;
  }

  private get otherTables(): boolean {
    const { biomes, cartography } = this.map.terrain.state;
    const tables = this.tables;
    const otherBiomes = biomes !== tables.biomes && JSON.stringify(biomes) !== JSON.stringify(tables.biomes);
    return otherBiomes || changesOf(cartography, tables.cartography) !== undefined;
  }

  private takeGround(): void {
    this.ground = [false, true].map((withStorm) => groundOf(this.map, withStorm));
  }
}
