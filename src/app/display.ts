import type { View, ViewState } from '../api/view.ts';
import { nextFrame, report, sleep } from './page.ts';

/** A person counts as interacting for this long after their last input. */
const INTERACTION_MS = 350;
/** A frame that takes longer than this is taking time from the simulation. */
const SLOW_FRAME_MS = 30;

/** Draws when something has changed, one frame at a time, and not otherwise. */
export class Display {
  frames = 0;
  private wanted = false;
  private drawing = false;
  private lastInput = -Infinity;

  constructor(
    public view: View,
    private readonly viewState: () => ViewState | undefined,
    private readonly simulating: () => boolean,
  ) {}

  get idle(): boolean {
    return !this.drawing;
  }

  request(): void {
    this.wanted = true;
    if (this.drawing) return;
    this.drawing = true;
    void this.drawAll().catch(report);
  }

  /** For a while after input, frames come as fast as they can. */
  noteInput(): void {
    this.lastInput = performance.now();
  }

  private get interacting(): boolean {
    return performance.now() - this.lastInput < INTERACTION_MS;
  }

  private async drawAll(): Promise<void> {
    try {
      while (this.wanted) {
        await nextFrame();
        this.wanted = false;
        const viewState = this.viewState();
        if (!viewState) return;
        const start = performance.now();
        const improvable = await this.view.draw(
          () => this.viewState() ?? viewState,
          this.interacting || this.simulating(),
        );
        this.frames++;
        const took = performance.now() - start;
        const restUntil = performance.now() + (took > SLOW_FRAME_MS ? Math.min(took, 1000) : 0);
        while (this.simulating() && !this.interacting && performance.now() < restUntil) await sleep(15);
        while (improvable && !this.wanted && this.interacting) await sleep(15);
        this.wanted ||= improvable;
      }
    } finally {
      this.drawing = false;
    }
  }
}
