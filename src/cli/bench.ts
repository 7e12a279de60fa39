import type { Command } from 'commander';
import { benchStorm, type Figure } from '../bench/storm.ts';
import type { Backend } from '../core/backend.ts';
import type { Size } from '../core/grid.ts';
import { withBackend } from './backend.ts';
import { addCommonOptions, type CommonOptions, chooseFrom, parseSize } from './options.ts';
import { figure, print } from './report.ts';

const BENCHMARKS: Readonly<Record<string, (backend: Backend, size: Size) => Promise<Figure[]>>> = { storm: benchStorm };

async function bench(asked: string[], options: CommonOptions & { size?: Size }): Promise<void> {
  const names = chooseFrom('benchmark', Object.keys(BENCHMARKS), asked);
  const { size = { width: 2048, height: 2048 } } = options;
  await withBackend(options.backend, async (backend) => {
    const benchmarks: Record<string, Record<string, number>> = {};
    const rows: string[][] = [];
    for (const name of names) {
      const figures = await BENCHMARKS[name](backend, size);
      benchmarks[name] = Object.fromEntries(figures.map((row) => [row.name, row.value]));
      rows.push([`${name}, ${size.width}×${size.height}, on ${backend.adapter}`]);
      for (const { label, value, unit, target } of figures) {
        rows.push([
          `  ${label}`,
          `${figure(value, 3)} ${unit}`,
          target === undefined ? '' : `target: at most ${target}`,
        ]);
      }
    }
    print(options.json, { adapter: backend.adapter, ...size, peakGpuBytes: backend.peakGpuBytes, benchmarks }, rows);
  });
}

export function addBench(program: Command): void {
  const command = program
    .command('bench [names...]')
    .description(`measure this machine: ${Object.keys(BENCHMARKS).join(', ')}`)
    .option('--size <n>', 'the map’s side, or WxH (default: 2048)', parseSize);
  addCommonOptions(command).action(bench);
}
