import type { Backend } from '../compute/backend.ts';
import type { CounterSet, Deferred, Field } from '../compute/field.ts';
import type { Scheduler } from '../compute/scheduler.ts';
import type { Grid } from '../core/grid.ts';
import { type RowAreas, rowAreasOf } from '../core/row-areas.ts';
import { addFlows, FLOWS, type Flow, type Flows, minus, NOTHING } from '../domain/flows.ts';
import { DAB_COUNTERS, type DabCounter } from '../landforms/brushes/move.ts';
import { FLOOD_COUNTERS } from '../processes/storm/steady.ts';
import { balance, groundIn, type Ledger } from './ledger.ts';
import { takeStock } from './measure.ts';

const NO_FLOWS = Object.fromEntries(FLOWS.map((name) => [name, NOTHING])) as Flows;

/** Adds up the water and ground that tools and processes have moved onto a map and off it, for its ledger. */
export class Accounts {
  readonly rowAreas: RowAreas;
  readonly brushes: CounterSet<DabCounter>;
  readonly floods: CounterSet<'flooded'>;
  /** What the host adds to the counter sets, which only ever grow. */
  private booked: Partial<Flows> = NO_FLOWS;

  constructor(
    backend: Backend,
    private readonly grid: Grid,
    private readonly cells: Field<'rgba32uint'>,
    /** The processes that have run on the map. */
    private readonly simulations: ReadonlyMap<unknown, { flows(): Promise<Partial<Flows>> }>,
  ) {
    this.rowAreas = rowAreasOf(grid);
    this.brushes = backend.createCounterSet(DAB_COUNTERS, this.rowAreas);
    this.floods = backend.createCounterSet(FLOOD_COUNTERS, this.rowAreas);
  }

  book(flows: Partial<Flows>): void {
    this.booked = addFlows(this.booked, flows);
  }

  /** As they are now, which may be in the middle of a step. */
  deferToolFlows(): Deferred<Partial<Flows>> {
    const [{ booked }, counted] = [this, this.deferBrushFlows()];
    return async () => {
      const { brushed, brushRefused, raised, lowered, carved, built } = addFlows(booked, await counted());
      return { brushed, brushRefused, raised, lowered, carved, built };
    };
  }

  async flows(): Promise<Flows> {
    const simulated = [...this.simulations.values()].map((simulation) => simulation.flows());
    const counted = await Promise.all([this.deferBrushFlows()(), this.floods.readSums(), ...simulated]);
    return counted.reduce(addFlows, this.booked) as Flows;
  }

  /** Gives some flows these values, and returns those that they had. */
  async exchangeFlows(wanted: Partial<Flows>): Promise<Partial<Flows>> {
    const [now, names] = [await this.flows(), Object.keys(wanted) as Flow[]];
    this.book(Object.fromEntries(names.map((name) => [name, minus(wanted[name] ?? NOTHING, now[name])])));
    return Object.fromEntries(names.map((name) => [name, now[name]]));
  }

  /** From what is on the map now. */
  async restart(scheduler: Scheduler): Promise<void> {
    const stock = await takeStock(scheduler, this.cells, this.rowAreas);
    await this.exchangeFlows({ ...NO_FLOWS, waterInitial: stock.water, groundInitial: groundIn(stock) });
  }

  async ledger(scheduler: Scheduler): Promise<Ledger> {
    const [now, flows] = await Promise.all([takeStock(scheduler, this.cells, this.rowAreas), this.flows()]);
    return balance(this.grid, flows, now);
  }

  destroy(): void {
    this.brushes.destroy();
    this.floods.destroy();
  }

  private deferBrushFlows(): Deferred<Partial<Flows>> {
    const sums = this.brushes.deferSums();
    return async () => {
      const { poured, refused, raised, lowered } = await sums();
      return { brushed: poured, brushRefused: refused, raised, lowered };
    };
  }
}
