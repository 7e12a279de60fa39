import type { Command } from 'commander';
import { benchAges } from '../bench/ages.ts';
import { benchBrush } from '../bench/brush.ts';
import type { Figure, Result } from '../bench/copy.ts';
import { benchDrain } from '../bench/drain.ts';
import { benchGenerate } from '../bench/generate.ts';
import { profileLines } from '../bench/profile.ts';
import { benchRivers } from '../bench/rivers.ts';
import { benchSparse } from '../bench/sparse.ts';
import { benchStorm } from '../bench/storm.ts';
import type { Backend } from '../compute/backend.ts';
import type { Size } from '../core/grid.ts';
import { benchView } from '../render/bench.ts';
import { withBackend } from './backend.ts';
import { addCommonOptions, type CommonOptions, chooseFrom, parseSize } from './options.ts';
import { exampleHelp, figure, print, progress } from './report.ts';
import { timeRichDem } from './richdem.ts';

interface Benchmark {
  /** By default. */
  readonly side: number;
  run(backend: Backend, size: Size): Promise<Result>;
}

const BENCHMARKS: Readonly<Record<string, Benchmark>> = {
  storm: { side: 2048, run: benchStorm },
  sparse: { side: 2048, run: benchSparse },
  brush: { side: 2048, run: benchBrush },
  drain: { side: 4096, run: (backend, size) => benchDrain(backend, size, timeRichDem) },
  ages: { side: 2048, run: benchAges },
  rivers: { side: 2048, run: benchRivers },
  generate: { side: 2048, run: benchGenerate },
  view: { side: 2048, run: benchView },
};

function rowOf({ label, value, unit, atMost, atLeast }: Figure): string[] {
  const target = atMost ? `target: at most ${atMost}` : atLeast ? `target: at least ${atLeast}` : '';
  return [`  ${label}`, `${figure(value, 3)} ${unit}`, target];
}

async function bench(asked: string[], options: CommonOptions & { size?: Size; profile?: boolean }): Promise<void> {
  const benchmarks: Record<string, object> = {};
  const rows: string[][] = [];
  let adapter = '';
  const names = chooseFrom('benchmark', Object.keys(BENCHMARKS), asked);
  for (const [index, name] of names.entries()) {
    const { side, run } = BENCHMARKS[name];
    const { size = { width: side, height: side } } = options;
    // Each has a device of its own, so that its peak memory is its own.
    await withBackend(options.backend, async (backend) => {
      progress(`Measuring ${name}`)(index / names.length);
      const { figures, profile } = await run(backend, size);
      adapter = backend.adapter;
      benchmarks[name] = {
        ...size,
        ...Object.fromEntries(figures.map((row) => [row.name, row.value])),
        ...(options.profile && { profile }),
      };
      rows.push([`${name}, ${size.width}×${size.height}, on ${adapter}`], ...figures.map(rowOf));
      if (options.profile && profile) rows.push([''], ...profileLines(profile).map((line) => [`  ${line}`]), ['']);
    });
  }
  print(options.json, { adapter, benchmarks }, rows);
}

export function addBench(program: Command): void {
  const command = program
    .command('bench [names...]')
    .description(`measure this machine: ${Object.keys(BENCHMARKS).join(', ')}`)
    .option('--size <n>', 'the map’s side, or WxH (default: 2048, and 4096 for drain)', parseSize)
    .option('--profile', 'also give each pass’s time, bytes moved and share of a copy’s bandwidth');
  addCommonOptions(command)
    .addHelpText('after', exampleHelp('bench', 'bench generate --profile', 'bench storm drain --size 1024 --json'))
    .action(bench);
}
