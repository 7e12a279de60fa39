/** The totals over time: water beside ground, since they differ too much in size to share an axis. */

import type { App } from '../app.ts';
import { closer } from '../dialog.ts';
import { watch } from '../observable.ts';
import { byId, make, shape } from '../page.ts';
import { compact } from '../units.ts';
import { Plot, spanOf } from './plot.ts';

const PLOTS = [
  { name: 'water', lines: { water: 'Water on the map', waterLeft: 'Water gone' } },
  { name: 'sediment', lines: { sediment: 'Sediment carried', groundLeft: 'Sediment gone' } },
] as const;

type Line = 'water' | 'waterLeft' | 'sediment' | 'groundLeft';

export function mountTotals(app: App): void {
  const { totals, settings } = app;
  const panel = byId('totals');
  const caption = make('span', { className: 'caption' });
  const figures = PLOTS.map(({ name, lines }) => ({
    lines: Object.entries(lines) as [Line, string][],
    svg: shape('svg', { role: 'img', 'aria-label': `The totals of ${name} over time` }),
    keys: make('div', { className: 'keys' }),
  }));
  const close = closer('Close the totals', () => {
    settings.totals = false;
  });
  panel.append(
    make('div', { className: 'heading' }, make('h2', {}, 'Totals'), caption, close),
    make('div', { className: 'pair' }, ...figures.map(({ svg, keys }) => make('div', {}, svg, keys))),
  );
  const redraw = (): void => {
    const { samples } = totals;
    panel.hidden = !settings.totals;
    if (panel.hidden) return;
    caption.textContent =
      samples.length < 2
        ? 'They are plotted as the model runs'
        : `${app.process.teaching ? 'Volume' : 'm³'} against ${app.process.stepName}s`;
    const [first, last] = spanOf(samples.map(({ step }) => step));
    for (const { lines, svg, keys } of figures) {
      const plot = new Plot(
        svg,
        [first, Math.max(last, first + 10)],
        spanOf([0, ...lines.flatMap(([line]) => samples.map((sample) => sample[line]))]),
      );
      keys.replaceChildren(
        ...lines.map(([line, label]) =>
          make(
            'span',
            { className: `key ${line}-line` },
            `${label} `,
            make('b', {}, compact.format(samples.at(-1)?.[line] ?? 0)),
          ),
        ),
      );
      plot.show(
        ...lines.map(([line]) =>
          shape('polyline', {
            class: `${line}-line`,
            points: plot.points(samples.map((sample) => [sample.step, sample[line]])),
          }),
        ),
      );
    }
  };
  watch(redraw);
  new ResizeObserver(redraw).observe(figures[0].svg);
}
