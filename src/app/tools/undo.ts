import { Queue } from '../../core/queue.ts';
import type { Terrain } from '../../engine/terrain.ts';
import type { Totals } from '../hud/totals.ts';
import { announce, tell } from '../page.ts';
import type { Workspace } from '../workspace.ts';

export type UndoDirection = 'undo' | 'redo';

const MEGABYTE = 2 ** 20;

/** The map's undo history, as a person meets it. */
export class Undo {
  /** A slow device is still drawing a stroke after the pointer has left it. The next stroke waits, and so does Undo. */
  readonly strokes = new Queue();
  /** Each kind of action that is too large to keep is told of once. */
  private readonly told = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly totals: Totals,
  ) {}

  get usedMegabytes(): number {
    return (this.workspace.map?.terrain.undoHistory.bytes ?? 0) / MEGABYTE;
  }

  /** The name of what would be undone or redone. */
  next(way: UndoDirection): string | undefined {
    return this.workspace.map?.terrain.undoHistory.actions[way].at(-1)?.label;
  }

  follow({ undoHistory }: Terrain): void {
    const { workspace, told } = this;
    told.clear();
    undoHistory.onChange = (lost) => {
      if (lost && !told.has(lost.label) && told.add(lost.label)) {
        const budget = `${workspace.settings.undoMegabytes.toLocaleString('en')} MB`;
        tell(
          `${lost.label} on this map is too large for Undo’s ${budget}, so it and what came before cannot be undone. “Undo memory”, under Sculpt, sets the limit.`,
        );
      }
      workspace.changed();
    };
    this.fitBudget();
  }

  fitBudget(): void {
    const { map, settings } = this.workspace;
    if (map) map.terrain.undoHistory.budgetBytes = settings.undoMegabytes * MEGABYTE;
  }

  /** It pauses, since a run that went on would at once replace what there is to redo. */
  turn(way: UndoDirection): Promise<void> {
    const { workspace } = this;
    const turn = async (): Promise<void> => {
      if (!this.next(way)) return announce(`There is nothing to ${way}.`);
      void workspace.runner.pause();
      await workspace.job(way === 'undo' ? 'Undoing' : 'Redoing', async () => {
        const label = this.next(way);
        await this.totals.count();
        await workspace.map?.terrain.editor.turn(way);
        await this.totals.count();
        if (label) announce(`${label} is ${way === 'undo' ? 'undone' : 'done again'}.`);
      });
    };
    return workspace.track(this.strokes.add(turn));
  }
}
