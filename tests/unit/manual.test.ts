import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIMATE_PARAMETERS } from '../../src/climate/parameters.ts';
import { MAP_PARAMETERS } from '../../src/domain/map-parameters.ts';
import { defaults } from '../../src/domain/parameters.ts';
import { DRAINAGE_PARAMETERS } from '../../src/drainage/parameters.ts';
import { LAND_PARAMETERS } from '../../src/generation/world/parameters.ts';
import { PRESETS } from '../../src/generation/world/presets.ts';
import { RIVER_PARAMETERS } from '../../src/landforms/rivers/parameters.ts';
import { PROCESSES } from '../../src/processes/processes.ts';

const line = (cells) => `| ${cells.join(' | ')} |`;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(line).join('\n');

function section(title, parameters, shownDefault) {
  const rows = Object.entries(parameters).map(([name, { label, choices, min, max, unit, help, default: own }]) => [
    `\`${name}\``,
    label,
    choices?.join(', ') ?? (min === undefined ? 'true, false' : `${min} to ${max} ${unit}`.trim()),
    shownDefault ?? `${defaults(parameters)[name]}${typeof own === 'function' ? ' †' : ''}`,
    help,
  ]);
  return `## ${title}\n\n${table(['Name', 'In the panel', 'Range', 'Default', 'Meaning'], rows)}`;
}

test('the page of parameters is what the tables say', async () => {
  const names = [...Object.keys(LAND_PARAMETERS), 'bayRivers'];
  const presets = Object.entries(PRESETS).map(([name, preset]) => [
    name,
    ...names.map((own) => preset.parameters[own]),
  ]);
  const page = [
    '# Parameters',
    'The names are the same in `--set`, the library and links. A default marked † follows the map, and is shown for one\n' +
      'of 30 m cells that is 30 km across and has 2,000 m of relief.',
    section('Ground and sea', MAP_PARAMETERS),
    ...PROCESSES.map(({ label, parameters }) => section(label, parameters)),
    section('Drainage', DRAINAGE_PARAMETERS),
    section('Climate', CLIMATE_PARAMETERS),
    section('Rivers and coasts', RIVER_PARAMETERS),
    section('World', LAND_PARAMETERS, 'by preset'),
    table(['Preset', ...names.map((name) => `\`${name}\``)], presets),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/parameters.md');
});

test('every link in the manual leads to a file and a heading', () => {
  const pages = ['README.md', ...readdirSync('docs').flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []))];
  const broken = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!http)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, file, anchor]) => {
      const target = file ? join(dirname(page), file) : page;
      const heading = new RegExp(`^#+ ${anchor.replaceAll('-', ' ')}$`, 'im');
      return existsSync(target) && (!anchor || heading.test(readFileSync(target, 'utf8'))) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});
