import type { Command } from 'commander';
import { heightStatistics } from '../core/heightmap.ts';
import { addInputOptions, type InputOptions } from './input.ts';
import { addCommonOptions, type CommonOptions } from './options.ts';
import { readMapInput } from './project.ts';
import { exampleHelp, figure, print } from './report.ts';

async function info(files: string[], options: CommonOptions & InputOptions): Promise<void> {
  const { grid, heights, format, warnings } = await readMapInput(files, options);
  const { width, height, cellSizeM } = grid;
  const statistics = heightStatistics(heights);
  const { min, max, mean, voids } = statistics;
  print(options.json, { format, width, height, cellSize: cellSizeM, ...statistics, warnings }, [
    ['Format', format],
    ['Size', `${width} × ${height} cells`],
    ['Cell size', `${figure(cellSizeM[0])} × ${figure(cellSizeM[1])} m`],
    [
      'Heights',
      voids === heights.length ? 'none' : `${figure(min, 7)} to ${figure(max, 7)} m, mean ${figure(mean, 7)} m`,
    ],
    ['Voids', `${voids} cells`],
  ]);
}

export function addInfo(program: Command): void {
  addCommonOptions(
    addInputOptions(program.command('info <file...>').description('describe a heightmap, or adjacent tiles as one')),
  )
    .addHelpText('after', exampleHelp('info valley.tif', 'info hill.png --cell-size 30 --range 0:1200 --json'))
    .action(info);
}
