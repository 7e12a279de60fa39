import { ask } from '../dialog.ts';
import { make } from '../page.ts';
import { NUMBERED_TOOLS, type Tools } from './tools.ts';

const groupsOf = (tools: Tools): Record<string, Record<string, string>> => ({
  'On the map, once it has the focus': {
    '← ↑ → ↓': 'Move the cursor: five cells with Shift, a twentieth of the map with Ctrl',
    Enter: 'Use the tool at the cursor; with Ctrl, in reverse',
    'Enter Enter':
      'A section: once at each end. A river or a shape: at each bend and twice at the last; or on a handle, then where it should go',
    Esc: 'Drop a line that is half drawn',
    N: 'Go to the next handle of the chosen step, or the next name',
    Delete: 'Remove the chosen river, step or name',
    '1 … 0': NUMBERED_TOOLS.map((name) => tools[name].label).join(', '),
    '[ ]': 'A smaller or a larger brush',
    'Space .': 'Run or pause; one step',
    'W A S D': 'Pan',
    'Q E R F': 'Turn and tilt',
    '+ − Home': 'Zoom; show the whole map',
    V: 'The next kind of view',
  },
  'After Walk': {
    'W A S D': 'Walk, and with Shift hurry; so does scrolling',
    'Q E ← →': 'Turn; a drag looks around',
    'R F': 'Fly up and down',
    Esc: 'Go back',
  },
  Anywhere: {
    'Ctrl+Z Ctrl+Y': 'Undo and redo',
    M: 'Put the focus on the map',
    'Tab ↑ ↓': 'Go through the controls, and step a number',
    '?': 'This list',
  },
  'Mouse, pen and touch': {
    Drag: 'Use the tool, or with Look move the camera. A pen’s pressure sets the strength',
    'Right-drag': 'Orbit, whatever the tool',
    'Shift-drag': 'Pan, as two fingers do',
    Scroll: 'Zoom, as a pinch does',
  },
});

export async function showShortcuts(tools: Tools): Promise<void> {
  await ask('Keys and gestures', () => {
    const tables = Object.entries(groupsOf(tools)).map(([caption, rows]) => {
      const lines = Object.entries(rows).map(([keys, does]) =>
        make(
          'tr',
          {},
          make('th', { scope: 'row' }, ...keys.split(' ').map((key) => (key === '…' ? '… ' : make('kbd', {}, key)))),
          make('td', {}, does),
        ),
      );
      return make('table', {}, make('caption', {}, caption), ...lines);
    });
    return {
      body: [make('div', { className: 'shortcuts', tabIndex: 0, role: 'group', ariaLabel: 'The list' }, ...tables)],
      buttons: [],
    };
  });
}
