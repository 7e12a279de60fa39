import type { Command } from 'commander';
import { BENCHMARKS, type Figure, profileLines } from '../api/checks.ts';
import type { Size } from '../core/grid.ts';
import { withBackend } from './backend.ts';
import { addCommonOptions, type CommonOptions, chooseFrom, parseSize } from './options.ts';
import { exampleHelp, figure, print, progress } from './report.ts';
import { timeRichDem } from './richdem.ts';

function rowOf({ label, value, unit, atMost, atLeast }: Figure): string[] {
  const limit = atMost !== undefined ? `target: at most ${atMost}` : atLeast ? `target: at least ${atLeast}` : '';
  const target = atMost !== undefined && atLeast ? `target: ${atLeast} to ${atMost}` : limit;
  return [`  ${label}`, `${figure(value, 3)} ${unit}`, target];
}

async function bench(asked: string[], options: CommonOptions & { size?: Size; profile?: boolean }): Promise<void> {
  const benchmarks: Record<string, object> = {};
  const rows: string[][] = [];
  let adapter = '';
  const names = chooseFrom('benchmark', Object.keys(BENCHMARKS), asked).filter(
    (name) => asked.length > 0 || !BENCHMARKS[name].onRequest,
  );
  for (const [index, name] of names.entries()) {
    const { side, run } = BENCHMARKS[name];
    const { size = { width: side, height: side } } = options;
    // Each has a device of its own, so that its peak memory is its own.
    await withBackend(options.backend, async (backend) => {
      progress(`Measuring ${name}`)(index / names.length);
      const { figures, profile } = await run(backend, size, timeRichDem);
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
    .option('--size <n>', 'the map’s side, or WxH (default: 2048, but 4096 for drain and 1024 for looks)', parseSize)
    .option('--profile', 'also give each pass’s time, bytes moved and share of a copy’s bandwidth');
  addCommonOptions(command)
    .addHelpText('after', exampleHelp('bench', 'bench generate --profile', 'bench storm drain --size 1024 --json'))
    .action(bench);
}
