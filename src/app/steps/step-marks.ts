/** The lines and handles of steps, on the screen. */
import type { Step } from '../../api/index.ts';
import { pointsOf } from '../../api/steps.ts';
import { type Pixel, pixelOf } from '../../api/view.ts';
import { Observable } from '../observable.ts';
import { shape } from '../page.ts';
import type { Workspace } from '../workspace.ts';
import { type Handle, handlesOf, linesOf, type Spot } from './handles.ts';
import type { StepEditor } from './step-editor.ts';

/** Of the steps that are not chosen, only the latest so many are drawn. */
const MOST_DRAWN = 100;

export class StepMarks extends Observable {
  /** The chosen step as it would be if the handle that is held were put down. */
  held?: Step;
  /** The line that is being drawn. */
  draft: readonly Pixel[] = [];

  constructor(
    private readonly workspace: Workspace,
    private readonly editor: StepEditor,
  ) {
    super();
  }

  /** Those of the chosen step. */
  get handles(): (Handle & { readonly pixel: Pixel })[] {
    const [step, { map }] = [this.held ?? this.editor.selected, this.workspace];
    if (!step || !map) return [];
    return handlesOf(step, map.terrain.grid, this.editor.groundAt).map((handle) => ({
      ...handle,
      pixel: this.pixelOf(handle),
    }));
  }

  /** The lines of the steps that have points, by their place in the list. */
  get lines(): { index: number; pixels: Pixel[] }[] {
    const { steps, index: chosen, selected, groundAt } = this.editor;
    const grid = this.workspace.map?.terrain.grid;
    const others = [...steps.keys()].filter(
      (index) => index !== chosen && !steps[index].hidden && pointsOf(steps[index]).length > 1,
    );
    return [...others.slice(-MOST_DRAWN), ...(selected ? [chosen as number] : [])].flatMap((index) => {
      const step = index === chosen ? (this.held ?? (selected as Step)) : steps[index];
      return grid
        ? linesOf(step, grid, groundAt).map((line) => ({ index, pixels: line.map((spot) => this.pixelOf(spot)) }))
        : [];
    });
  }

  draw(): Element[] {
    const { index, point } = this.editor;
    const lines = this.lines.map((own) =>
      shape('polyline', { class: own.index === index ? 'draft' : 'step', points: `${own.pixels}` }),
    );
    const handles = this.handles.toReversed().map(({ kind, index, pixel: [cx, cy] }) =>
      kind === 'whole'
        ? shape('path', { class: 'handle whole', d: 'M0 -9L9 0L0 9L-9 0Z', transform: `translate(${cx},${cy})` })
        : shape('circle', {
            class: `handle ${kind}${kind === 'point' && index === point ? ' selected' : ''}`,
            cx,
            cy,
            r: kind === 'point' ? 6 : 3,
          }),
    );
    const dots =
      this.draft.length < 30 ? this.draft.map(([cx, cy]) => shape('circle', { class: 'selected', cx, cy, r: 3 })) : [];
    return [...lines, ...handles, shape('polyline', { class: 'draft', points: `${this.draft}` }), ...dots];
  }

  pixelOf({ cell, heightM }: Spot): Pixel {
    const { viewState } = this.workspace;
    return viewState ? pixelOf(viewState, cell, heightM) : [NaN, NaN];
  }
}
