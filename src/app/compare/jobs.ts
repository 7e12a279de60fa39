/** Runs the comparison dialog's work, one job at a time, and shows its progress and its end. */
import type { Backend, JobOptions, Terrain } from '../../api/index.ts';
import { messageOf } from '../../core/errors.ts';
import type { CellPoint } from '../../core/grid.ts';
import { button } from '../dialog.ts';
import { make } from '../page.ts';
import type { Services } from './compare.worker.ts';
import { openWorker } from './remote.ts';

export interface ComparedMap {
  readonly backend: Backend;
  readonly terrain: Terrain;
  /** The cell round which a window is taken from a large map. */
  readonly centre: CellPoint;
}

/** One tab of the dialog. */
export interface CompareTab {
  readonly title: string;
  readonly content: readonly Node[];
}

export interface Job extends Required<JobOptions> {
  /** A new worker, which ends with the job. */
  readonly twins: Services;
  /** Keeps the map's own steps waiting meanwhile, or they would be timed too. `work` must not call the terrain. */
  alone<T>(work: () => Promise<T>): Promise<T>;
}

/** Resolves with a sentence that says how it came out. */
type Work = (job: Job) => Promise<string>;

export class Jobs {
  readonly element: HTMLElement;
  private readonly status = make('p', { role: 'status' });
  private readonly bar = make('progress', { hidden: true, ariaLabel: 'Progress' });
  private readonly cancel = button('Cancel', () => this.running?.abort());
  private readonly starters: HTMLButtonElement[] = [];
  private running?: AbortController;

  constructor(
    private readonly terrain: Terrain,
    private readonly closed: AbortSignal,
  ) {
    this.cancel.hidden = true;
    this.element = make('div', { className: 'compare-job' }, this.status, this.bar, this.cancel);
  }

  /** A row of controls that ends in the button which starts `work`. The browser checks the controls' values first. */
  form(controls: readonly Node[], action: string, doing: string, work: Work): HTMLFormElement {
    const starter = make('button', { type: 'submit' }, action);
    this.starters.push(starter);
    const onsubmit = (event: Event): void => {
      event.preventDefault();
      if (!this.running) void this.run(doing, work);
    };
    return make('form', { className: 'compare-controls', onsubmit }, ...controls, starter);
  }

  say(text: string, failed = false): void {
    this.status.textContent = text;
    this.status.classList.toggle('compare-bad', failed);
  }

  /** Clears what the last job said. */
  forget(): void {
    if (!this.running) this.say('');
  }

  private async run(doing: string, work: Work): Promise<void> {
    const controller = new AbortController();
    const signal = AbortSignal.any([this.closed, controller.signal]);
    this.show(controller);
    this.say(`${doing}…`);
    try {
      const onProgress = (done: number): void => this.bar.setAttribute('value', String(done));
      const alone: Job['alone'] = (task) => this.terrain.inspect(task);
      this.say(await work({ signal, onProgress, alone, twins: openWorker(signal) }));
    } catch (error) {
      this.say(signal.aborted ? 'Cancelled.' : messageOf(error), !signal.aborted);
    }
    controller.abort();
    if (document.activeElement === this.cancel) this.starters.find((starter) => starter.checkVisibility())?.focus();
    this.show(undefined);
  }

  private show(running: AbortController | undefined): void {
    this.running = running;
    this.bar.removeAttribute('value');
    this.bar.hidden = this.cancel.hidden = !running;
    // A button that is truly disabled would lose the keyboard's focus.
    for (const starter of this.starters) starter.ariaDisabled = String(running !== undefined);
  }
}
