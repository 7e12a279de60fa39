import { shadeMap } from '../api/view.ts';
import type { Heightmap } from '../core/heightmap.ts';
import { make } from './page.ts';

/** A modal dialog that resolves with what `fill` answers, or with undefined if it is closed. `closed` tells work to stop. */
export function ask<T>(
  title: string,
  fill: (answer: (value: T) => void, closed: AbortSignal) => { body: Node[]; buttons: HTMLElement[] },
): Promise<T | undefined> {
  return new Promise((resolve) => {
    const controller = new AbortController();
    const dialog: HTMLDialogElement = make('dialog', { ariaLabel: title });
    const answer = (value?: T): void => {
      controller.abort();
      // Closing first hands the focus back to where it was.
      dialog.close();
      dialog.remove();
      resolve(value);
    };
    const { body, buttons } = fill(answer, controller.signal);
    dialog.append(
      make('h2', {}, title),
      ...body,
      make(
        'div',
        { className: 'row end' },
        ...buttons,
        button('Close', () => answer()),
      ),
    );
    dialog.onclose = () => answer();
    // Escape sends this at once, and `close` only with the next frame.
    dialog.oncancel = ({ target }) => void (target === dialog && answer());
    document.body.append(dialog);
    dialog.showModal();
  });
}

/** As if the person had pressed Close in each. */
export function closeDialogs(): void {
  for (const dialog of document.querySelectorAll('dialog')) dialog.close();
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return make('button', { type: 'button', onclick }, label);
}

export function closer(ariaLabel: string, onclick: () => void): HTMLButtonElement {
  return make('button', { type: 'button', className: 'closer', ariaLabel, onclick }, '×');
}

export function paintMap(canvas: HTMLCanvasElement, { grid, heights }: Heightmap, sea: boolean, seaLevelM = 0): void {
  Object.assign(canvas, { width: grid.width, height: grid.height });
  canvas
    .getContext('2d')
    ?.putImageData(
      new ImageData(shadeMap(grid, { height: heights }, { seaLevelM: sea ? seaLevelM : undefined }), grid.width),
      0,
      0,
    );
}
