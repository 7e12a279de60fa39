import type { Totals } from '../hud/totals.ts';
import { whenChanged } from '../observable.ts';
import { announce } from '../page.ts';
import { withCoarsePreview } from '../steps/preview.ts';
import type { Workspace } from '../workspace.ts';

export type UndoDirection = 'undo' | 'redo';

const MEGABYTE = 2 ** 20;

/** The map's undo history, as a person meets it. */
export class Undo {
  constructor(
    private readonly workspace: Workspace,
    private readonly totals: Totals,
  ) {
    whenChanged(
      () => [workspace.map, workspace.settings.undoMegabytes],
      () => {
        if (workspace.map) workspace.map.terrain.undoBytes = this.budgetBytes;
      },
    );
  }

  get budgetBytes(): number {
    return this.workspace.settings.undoMegabytes * MEGABYTE;
  }

  get usedMegabytes(): number {
    return (this.workspace.map?.terrain.undoHistory.bytes ?? 0) / MEGABYTE;
  }

  /** The name of what would be undone or redone. */
  next(way: UndoDirection): string | undefined {
    return this.workspace.map?.terrain.undoHistory.actions[way].at(-1)?.label;
  }

  /** It pauses, since a run that went on would at once replace what there is to redo. */
  undoOrRedo(way: UndoDirection): Promise<void> {
    const { workspace } = this;
    const turn = async (): Promise<void> => {
      if (!this.next(way)) return announce(`There is nothing to ${way}.`);
      void workspace.runner.pause();
      await workspace.job(way === 'undo' ? 'Undoing' : 'Redoing', async (job) => {
        const label = this.next(way);
        await this.totals.count();
        await withCoarsePreview(workspace, job, ({ evaluator }, options) => evaluator.undoOrRedo(way, options));
        await this.totals.count();
        if (label) announce(`${label} is ${way === 'undo' ? 'undone' : 'done again'}.`);
      });
    };
    return workspace.track(workspace.strokes.add(turn));
  }
}
