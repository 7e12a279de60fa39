/** The tools that change nothing on the map. */
import type { CellPoint } from '../../core/grid.ts';
import { CoalescedTask } from '../coalesced-task.ts';
import type { Inspector } from '../hud/inspector.ts';
import { announce } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import type { Tool } from './tool.ts';

export function lookTool(workspace: Workspace): Tool {
  return { label: 'Look', help: 'Drag to move the camera.', activate: () => workspace.chooseCatchment(undefined) };
}

export function inspectTool(): Tool {
  return {
    label: 'Inspect',
    help: 'Point at a cell for its catchment and biome too.',
    needsCellDetails: true,
  };
}

export function catchmentTool(workspace: Workspace): Tool {
  return {
    label: 'Catchment',
    help: 'Click a stream or a lake for the land that drains to it. Look clears it.',
    activate() {
      const { map, settings } = workspace;
      // A map that has had no rain shows no stream to click on.
      if (map?.terrain.stormSteps !== 0 || map.lesson || settings.rivers) return;
      settings.rivers = true;
    },
    click: (cell) => workspace.chooseCatchment(cell),
    clickOffMap: () => workspace.chooseCatchment(undefined),
  };
}

export function sectionTool({ settings }: Workspace, inspector: Inspector): Tool {
  /** Of a line that the keyboard is drawing. */
  let start: CellPoint | undefined;
  return {
    label: 'Section line',
    help: 'Drag a line for a cross-section along it.',
    activate() {
      settings.section = true;
    },
    cancel() {
      start = undefined;
    },
    drag(first, _, cellAt) {
      let end = first.pixel;
      const drawing = new CoalescedTask(async () => {
        const [from, to] = await Promise.all([first.pixel, end].map(cellAt));
        if (from && to) inspector.chooseLine(from, to);
      });
      return {
        move({ pixel }) {
          end = pixel;
          drawing.request();
        },
        end() {},
        cancel() {},
      };
    },
    enter(cell) {
      start = start ? undefined : cell;
      announce(start ? 'The line starts here. Move to its end, and press Enter.' : 'The line ends here.');
    },
    moveCursor(cell) {
      if (start) inspector.chooseLine(start, cell);
    },
  };
}
