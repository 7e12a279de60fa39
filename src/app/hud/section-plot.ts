/** The cross-section: rock, soil and water along the inspector's line. */

import type { Column } from '../../api/maps.ts';
import type { App } from '../app.ts';
import { closer } from '../dialog.ts';
import { watch } from '../observable.ts';
import { byId, make, shape } from '../page.ts';
import { Plot, spanOf } from './plot.ts';

/** The share of the heights' range that is left clear above and below. */
const MARGIN = 0.08;

/** Runs of columns with no void, as indices. */
function stretchesOf(columns: readonly Column[]): number[][] {
  const stretches: number[][] = [[]];
  for (const [index, { groundM }] of columns.entries()) {
    if (Number.isNaN(groundM)) stretches.push([]);
    else stretches[stretches.length - 1].push(index);
  }
  return stretches.filter(({ length }) => length > 0);
}

function draw({ map, inspector: { columns }, process }: App, svg: SVGElement, caption: HTMLElement): void {
  if (!map || columns.length < 2) {
    svg.replaceChildren();
    return;
  }
  const { grid, parameters } = map.terrain;
  const [first, last] = [columns[0].cell, columns[columns.length - 1].cell];
  const lengthM = Math.hypot(...grid.cellSizeM.map((side, axis) => side * (last[axis] - first[axis])));
  const unitM = lengthM > 3000 ? 1000 : 1;
  const openedM = columns.map(({ cell: [x, y] }) => map.source.heights[y * grid.width + x]);
  const tops = {
    water: columns.map(({ groundM, waterM }) =>
      Math.max(groundM + waterM, parameters.sea ? parameters.seaLevelM : -Infinity),
    ),
    soil: columns.map(({ groundM }) => groundM),
    rock: columns.map(({ groundM, soilM }) => groundM - soilM),
  };
  const [low, high] = spanOf([...tops.water, ...tops.rock, ...openedM]);
  const footM = low - MARGIN * (high - low);
  const plot = new Plot(svg, [0, lengthM / unitM || 1], [footM, high + MARGIN * (high - low)]);
  const along = (index: number): number => (index * lengthM) / unitM / (columns.length - 1);
  const marks = stretchesOf(columns).flatMap((indices) => {
    const line = (heights: number[]): string => plot.points(indices.map((index) => [along(index), heights[index]]));
    const feet = plot.points([indices[indices.length - 1], indices[0]].map((index) => [along(index), footM]));
    return [
      ...Object.entries(tops).map(([name, heights]) =>
        shape('polygon', { class: name, points: `${line(heights)} ${feet}` }),
      ),
      shape('polyline', { class: 'opened', points: line(openedM) }),
    ];
  });
  plot.show(...marks);
  caption.textContent = process.teaching
    ? 'Height against cells from A'
    : `Height in m against ${unitM > 1 ? 'km' : 'm'} from A`;
  svg.ariaLabel = `From cell ${first.join(', ')} to ${last.join(', ')}, heights from ${low.toFixed(1)} to ${high.toFixed(1)}`;
}

export function mountSection(app: App): void {
  const { inspector, settings } = app;
  const [svg, caption, shown] = [
    shape('svg', { role: 'img', 'aria-label': 'Cross-section' }),
    make('span', { className: 'caption' }),
    make('span'),
  ];
  const slider = make('input', { type: 'range', id: 'row', min: '0', ariaLabel: 'Row' });
  slider.oninput = () => inspector.chooseRow(slider.valueAsNumber);
  const keys = Object.entries({ water: 'Water', soil: 'Soil', rock: 'Rock', opened: 'At the start' }).map(
    ([name, label]) => make('span', { className: `key ${name}` }, label),
  );
  const close = closer('Close the cross-section', () => {
    settings.section = false;
    app.chooseTool(app.tool === app.tools.section ? app.tools.look : app.tool);
  });
  const panel = byId('section');
  panel.append(
    make('div', { className: 'heading' }, make('h2', {}, 'Cross-section'), make('label', {}, slider, shown), close),
    svg,
    make('div', { className: 'keys' }, ...keys, caption),
  );
  const redraw = (): void => {
    slider.max = `${(app.map?.terrain.grid.height ?? 1) - 1}`;
    if (inspector.row !== undefined) slider.valueAsNumber = inspector.row;
    shown.textContent = inspector.row === undefined ? 'Drawn line' : `Row ${inspector.row}`;
    draw(app, svg, caption);
  };
  watch(() => {
    panel.hidden = !settings.section;
  });
  watch(redraw);
  new ResizeObserver(redraw).observe(svg);
}
