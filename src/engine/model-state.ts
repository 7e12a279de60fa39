import type { Backend } from '../compute/backend.ts';
import type { CounterSet } from '../compute/field.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import type { Grid } from '../core/grid.ts';
import { type RowAreas, rowAreasOf } from '../core/row-areas.ts';
import type { MapScale } from '../domain/parameters.ts';
import { DAB_COUNTERS, type DabCounter } from '../landforms/brushes/move.ts';
import { Painting } from '../landforms/brushes/painting.ts';
import { Ages } from '../processes/ages/ages.ts';
import { FLOOD_COUNTERS } from '../processes/storm/steady.ts';
import type { Storm } from '../processes/storm/storm.ts';
import { balance, FLOWS, type Flow, type Flows, groundIn, type Ledger, minus, NOTHING, plus } from './ledger.ts';
import { takeStock } from './measure.ts';

const NO_FLOWS = Object.fromEntries(FLOWS.map((name) => [name, NOTHING])) as Flows;

/** All that a map gathers beside its cells, apart from Storm's own state. */
export class ModelState {
  readonly ages: Ages;
  readonly painting: Painting;
  readonly rowAreas: RowAreas;
  readonly brushes: CounterSet<DabCounter>;
  readonly floods: CounterSet<'flooded'>;
  simpleTicks = 0;
  /** What the host adds to the counter sets, which only ever grow. */
  private booked = NO_FLOWS;

  constructor(
    backend: Backend,
    private readonly grid: Grid,
    scale: MapScale,
    private readonly storm: Storm,
  ) {
    this.rowAreas = rowAreasOf(grid);
    this.ages = new Ages(backend, grid, scale, storm.fields);
    this.painting = new Painting(grid, storm.fields);
    this.brushes = backend.createCounterSet(DAB_COUNTERS, this.rowAreas);
    this.floods = backend.createCounterSet(FLOOD_COUNTERS, this.rowAreas);
  }

  book(flows: Partial<Flows>): void {
    const sums = Object.entries(flows).map(([name, sum]) => [name, plus(this.booked[name as Flow], sum)]);
    this.booked = { ...this.booked, ...Object.fromEntries(sums) };
  }

  /** These may be read in the middle of a step. */
  async toolFlows(): Promise<Partial<Flows>> {
    const { poured, refused, raised, lowered } = await this.brushes.readSums();
    return this.withBooked({
      brushed: poured,
      brushRefused: refused,
      raised,
      lowered,
      carved: NOTHING,
      built: NOTHING,
    });
  }

  async flows(): Promise<Flows> {
    const [tools, storm, ages, { flooded }] = await Promise.all([
      this.toolFlows(),
      this.storm.counterSet.readSums(),
      this.ages.sums(),
      this.floods.readSums(),
    ]);
    const models = this.withBooked({
      rain: storm.rain,
      rainRefused: storm.refused,
      flooded,
      evaporated: plus(storm.evaporated, ages.dried),
      waterLeft: storm.waterLeft,
      toSea: storm.toSea,
      waterResized: storm.waterResized,
      uplifted: minus(ages.uplifted, ages.subsided),
      incised: ages.eroded,
      deposited: ages.deposited,
      groundLeft: plus(storm.sedimentLeft, ages.left),
      groundResized: plus(storm.groundResized, ages.resized),
    });
    return { ...this.booked, ...tools, ...models };
  }

  /** Gives some flows these values, and returns those that they had. */
  async exchangeFlows(wanted: Partial<Flows>): Promise<Partial<Flows>> {
    const [now, names] = [await this.flows(), Object.keys(wanted) as Flow[]];
    this.book(Object.fromEntries(names.map((name) => [name, minus(wanted[name] ?? NOTHING, now[name])])));
    return Object.fromEntries(names.map((name) => [name, now[name]]));
  }

  /** From what is on the map now. */
  async restartLedger(scheduler: Scheduler): Promise<void> {
    const stock = await takeStock(scheduler, this.storm.fields.cells, this.rowAreas);
    await this.exchangeFlows({ ...NO_FLOWS, waterInitial: stock.water, groundInitial: groundIn(stock) });
  }

  async ledger(scheduler: Scheduler): Promise<Ledger> {
    const [now, flows] = await Promise.all([
      takeStock(scheduler, this.storm.fields.cells, this.rowAreas),
      this.flows(),
    ]);
    return balance(this.grid, flows, now);
  }

  destroy(): void {
    for (const resource of [this.ages, this.brushes, this.floods]) resource.destroy();
  }

  private withBooked(counted: Partial<Flows>): Partial<Flows> {
    return Object.fromEntries(
      Object.entries(counted).map(([name, sum]) => [name, plus(this.booked[name as Flow], sum)]),
    );
  }
}
