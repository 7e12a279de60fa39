/** Every benchmark, by its name on the command line. */

import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { benchAges } from './ages.ts';
import { benchBrush } from './brush.ts';
import type { Result } from './copy.ts';
import { benchDrain } from './drain.ts';
import { benchGenerate } from './generate.ts';
import { benchHost } from './host.ts';
import { benchLooks } from './looks.ts';
import { benchRivers } from './rivers.ts';
import { benchSparse } from './sparse.ts';
import { benchSteps } from './steps.ts';
import { benchStorm } from './storm.ts';
import { benchView } from './view.ts';

interface Benchmark {
  /** By default. */
  readonly side: number;
  /** It does not measure the machine, so it runs only when it is named. */
  readonly onRequest?: boolean;
  run(backend: Backend, size: Size, timeRichDem: Parameters<typeof benchDrain>[2]): Promise<Result>;
}

export const BENCHMARKS: Readonly<Record<string, Benchmark>> = {
  storm: { side: 2048, run: benchStorm },
  sparse: { side: 2048, run: benchSparse },
  brush: { side: 2048, run: benchBrush },
  drain: { side: 4096, run: benchDrain },
  ages: { side: 2048, run: benchAges },
  rivers: { side: 2048, run: benchRivers },
  generate: { side: 2048, run: benchGenerate },
  looks: { side: 1024, run: benchLooks, onRequest: true },
  steps: { side: 1024, run: benchSteps, onRequest: true },
  host: { side: 2048, run: benchHost },
  view: { side: 2048, run: benchView },
};
