import { Queue } from '../../core/queue.ts';
import type { Terrain } from '../../engine/terrain.ts';
import type { App } from '../app.ts';
import { announce, tell } from '../page.ts';

export type Way = 'undo' | 'redo';

const MEGABYTE = 2 ** 20;

/** The map's journal, as a person meets it. */
export class Undo {
  /** A slow device is still drawing a stroke after the pointer has left it. The next stroke waits, and so does Undo. */
  readonly strokes = new Queue();
  /** Each kind of action that is too large to keep is told of once. */
  private readonly told = new Set<string>();

  constructor(private readonly app: App) {}

  get usedMegabytes(): number {
    return (this.app.map?.terrain.journal.bytes ?? 0) / MEGABYTE;
  }

  /** The name of what would be undone or redone. */
  next(way: Way): string | undefined {
    return this.app.map?.terrain.journal.actions[way].at(-1)?.label;
  }

  follow({ journal }: Terrain): void {
    const { app, told } = this;
    told.clear();
    journal.onChange = (lost) => {
      if (lost && !told.has(lost.label) && told.add(lost.label)) {
        const budget = `${app.settings.undoMegabytes.toLocaleString('en')} MB`;
        tell(
          `${lost.label} on this map is too large for Undo’s ${budget}, so it and what came before cannot be undone. “Undo memory”, under Sculpt, sets the limit.`,
        );
      }
      app.changed();
    };
    this.fitBudget();
  }

  fitBudget(): void {
    const { map, settings } = this.app;
    if (map) map.terrain.journal.budgetBytes = settings.undoMegabytes * MEGABYTE;
  }

  /** It pauses, since a run that went on would at once replace what there is to redo. */
  turn(way: Way): Promise<void> {
    const { app } = this;
    const turn = async (): Promise<void> => {
      if (!this.next(way)) return announce(`There is nothing to ${way}.`);
      void app.runner.pause();
      await app.job(way === 'undo' ? 'Undoing' : 'Redoing', async () => {
        const label = this.next(way);
        await app.totals.count();
        await app.map?.terrain.editor.turn(way);
        await app.totals.count();
        if (label) announce(`${label} is ${way === 'undo' ? 'undone' : 'done again'}.`);
      });
    };
    return app.track(this.strokes.add(turn));
  }
}
