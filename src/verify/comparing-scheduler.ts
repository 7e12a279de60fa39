import type { Backend } from '../compute/backend.ts';
import type { Call } from '../compute/pass.ts';
import { type JobOptions, Scheduler } from '../compute/scheduler.ts';
import { type PassReport, reportOn } from './compare.ts';
import type { CpuService } from './cpu-service.ts';
import { discrepancyOf, isWorse, readFields, type Task } from './task.ts';

/**
 * A scheduler that repeats each call on the CPU, from the very inputs that its backend had. No error is handed from one
 * call to the next, so each pass's own tolerance applies, however long the pipeline is.
 */
export class ComparingScheduler extends Scheduler {
  /** Each pass's worst call, in the order that they first ran. */
  readonly reports = new Map<string, PassReport>();
  calls = 0;

  constructor(
    backend: Backend,
    private readonly twins: CpuService,
  ) {
    super(backend);
  }

  override async run(call: Call, job?: JobOptions): Promise<void> {
    const { pass, p, rect, counterSet } = call;
    // The kernels of a whole-grid algorithm are checked together, as their pass.
    if (!('twin' in pass)) return super.run(call, job);
    if (pass.counters && !counterSet) {
      const own = this.backend.createCounterSet(pass.counters);
      return this.run({ ...call, counterSet: own }, job).finally(() => own.destroy());
    }
    const bound = Object.fromEntries(Object.keys(pass.fields).map((name) => [name, call.fields[name]]));
    const count = async (): Promise<Record<string, bigint>> => (pass.counters && (await counterSet?.read())) ?? {};
    const [inputs, earlier] = await Promise.all([readFields(this.backend, bound), count()]);
    await super.run(call, job);
    const [fields, counts] = await Promise.all([readFields(this.backend, bound), count()]);
    for (const name of Object.keys(counts)) counts[name] -= earlier[name];

    const given = Object.entries(bound).map(([name, { width, height }]) => [
      name,
      { width, height, data: inputs[name] },
    ]);
    const task: Task = {
      pass: pass.name,
      fields: Object.fromEntries(given),
      p,
      rect,
      rowAreas: pass.counters && counterSet?.rowAreas,
    };
    const found = discrepancyOf(task, { fields, counts }, await this.twins.run(task));
    if (isWorse(found, this.reports.get(pass.name))) this.reports.set(pass.name, reportOn(pass, found));
    this.calls++;
  }
}
