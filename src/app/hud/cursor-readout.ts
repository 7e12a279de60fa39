/** The line that gives the cell under the cursor. */

import { type CellReading, classesOf } from '../../api/maps.ts';
import { watch } from '../observable.ts';
import { announce, byId, make } from '../page.ts';
import { area, withUnit } from '../units.ts';
import type { Workspace } from '../workspace.ts';
import type { Inspector } from './inspector.ts';

const fine = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 });

function partsOf(
  workspace: Workspace,
  { cell, groundM, waterM, sedimentM, speed, body, catchmentM2 }: CellReading,
): Record<string, string> {
  const { process, map, drainageUpdater, tool } = workspace;
  const place = { Cell: `${cell[0]}, ${cell[1]}` };
  if (!map || Number.isNaN(groundM)) return { ...place, Ground: 'none, a void' };
  const { grid, biomes } = map.terrain;
  const index = cell[1] * grid.width + cell[0];
  const { cellDetails } = drainageUpdater.shown;
  const drainage = {
    Catchment: body === 'sea' ? 'none' : catchmentM2 === undefined ? '…' : area(catchmentM2, process),
    ...(!process.teaching && { Biome: cellDetails ? classesOf(biomes)[cellDetails.biomes[index]]?.name : '…' }),
  };
  return {
    ...place,
    Ground: withUnit(groundM.toFixed(3), 'm', process),
    Water: withUnit(fine.format(waterM), 'm', process) + (body ? ` (${body})` : ''),
    Sediment: withUnit(fine.format(sedimentM), 'm', process),
    Speed: withUnit(fine.format(speed), 'm/s', process),
    ...(tool.needsCellDetails && drainage),
  };
}

/** It is read aloud for the keyboard's cursor, but not at every step of a run. */
function showReading(workspace: Workspace, reading: CellReading | undefined): void {
  const line = byId('cursor');
  line.hidden = !reading;
  if (!reading) return;
  const parts = Object.entries(partsOf(workspace, reading));
  const text = parts.map((part) => part.join(' ')).join('; ');
  if (text === line.dataset.text) return;
  const moved = line.dataset.cell !== `${reading.cell}`;
  Object.assign(line.dataset, { text, cell: `${reading.cell}` });
  line.replaceChildren(...parts.map(([label, value]) => make('span', {}, make('small', {}, `${label} `), `${value} `)));
  if (workspace.keyboardCursor && (moved || !workspace.runner.running)) announce(text);
}

export function mountCursorReadout(workspace: Workspace, inspector: Inspector): void {
  watch(() => showReading(workspace, inspector.reading));
}
