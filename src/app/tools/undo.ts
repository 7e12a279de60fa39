import type { Action } from '../../api/editing.ts';
import type { Totals } from '../hud/totals.ts';
import { whenChanged } from '../observable.ts';
import { announce, tell } from '../page.ts';
import type { Workspace } from '../workspace.ts';

export type UndoDirection = 'undo' | 'redo';

const MEGABYTE = 2 ** 20;

/** The map's undo history, as a person meets it. */
export class Undo {
  /** Each kind of action that is too large to keep is told of once. */
  private readonly told = new Set<string>();

  constructor(
    private readonly workspace: Workspace,
    private readonly totals: Totals,
  ) {
    whenChanged(
      () => [workspace.map],
      () => this.told.clear(),
    );
    whenChanged(
      () => [workspace.map, workspace.settings.undoMegabytes],
      () => {
        if (workspace.map) workspace.map.terrain.undoBytes = workspace.settings.undoMegabytes * MEGABYTE;
      },
    );
  }

  get usedMegabytes(): number {
    return (this.workspace.map?.terrain.undoHistory.bytes ?? 0) / MEGABYTE;
  }

  /** The name of what would be undone or redone. */
  next(way: UndoDirection): string | undefined {
    return this.workspace.map?.terrain.undoHistory.actions[way].at(-1)?.label;
  }

  /** For an action that was too large to keep. */
  tellOfLoss({ label }: Action): void {
    if (this.told.has(label)) return;
    this.told.add(label);
    const budget = `${this.workspace.settings.undoMegabytes.toLocaleString('en')} MB`;
    tell(
      `${label} on this map is too large for Undo’s ${budget}, so it and what came before cannot be undone. “Undo memory”, under Sculpt, sets the limit.`,
    );
  }

  /** It pauses, since a run that went on would at once replace what there is to redo. */
  undoOrRedo(way: UndoDirection): Promise<void> {
    const { workspace } = this;
    const turn = async (): Promise<void> => {
      if (!this.next(way)) return announce(`There is nothing to ${way}.`);
      void workspace.runner.pause();
      await workspace.job(way === 'undo' ? 'Undoing' : 'Redoing', async () => {
        const label = this.next(way);
        await this.totals.count();
        await workspace.map?.terrain[way]();
        await this.totals.count();
        if (label) announce(`${label} is ${way === 'undo' ? 'undone' : 'done again'}.`);
      });
    };
    return workspace.track(workspace.strokes.add(turn));
  }
}
