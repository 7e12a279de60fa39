/** When the GPU's device breaks down, gets another and brings the map back from its last checkpoint. */

import { type DeviceFailure, failureOf, type GpuBackend, requestGpuBackend } from '../../api/backends.ts';
import type { JobOptions } from '../../api/index.ts';
import { canvasScreen, GpuView } from '../../api/view.ts';
import { DeviceError, isCancelled, isOutOfMemory, messageOf } from '../../core/errors.ts';
import type { App } from '../app.ts';
import { generateWorld } from '../opening.ts';
import { byId, clearErrors, failureHandlers, RemediableError, type Remedy, sleep, tell, withdraw } from '../page.ts';
import { ageOf } from './checkpoint.ts';
import { type LostSession, restoreLostSession, takeLostSession } from './lost-session.ts';
import { disableMemoryHeavyViews } from './memory-watch.ts';

/** A driver that is being reset gives no adapter for a moment, so it is asked again after each of these waits. */
const WAITS_MS = [0, 500, 1500, 3000];
/** A browser may bar a site that keeps losing its device, so from this many losses in that time the person is asked. */
const MOST_LOSSES = 3;
const LOSSES_WITHIN_MS = 120_000;
/** Work may fail this long before its device says that it is lost. */
const NOTICE_MS = 1000;

export function viewOn(gpu: GpuBackend): Promise<GpuView> {
  return GpuView.create(gpu, canvasScreen(gpu.device, byId('map')));
}

function sentenceOf({ cause, detail }: DeviceFailure): string {
  if (cause === 'fault') return `The GPU reported an error (${detail.trim().split('\n')[0].replace(/\.$/, '')}).`;
  return cause === 'lost' ? 'The GPU device was lost.' : 'The GPU ran out of memory.';
}

export class Recovery {
  private cause: DeviceFailure = { cause: 'lost', detail: '' };
  /** What was on the device, until it is back or another map has been opened. */
  private lostSession?: LostSession;
  private restoring = false;
  private notice?: { readonly text: string; readonly remedies: Remedy[] };

  constructor(private readonly app: App) {
    app.device.remind = () => this.remind();
    // All that was under way fails with the device, and one message says so.
    failureHandlers.add((error) => this.app.device.down || this.holdBack(error));
  }

  watch(gpu: GpuBackend): void {
    void failureOf(gpu.device).then((failure) => this.deviceFailed(gpu, failure));
  }

  /** For someone who asks for work while there is no device. */
  private remind(): void {
    if (this.notice) this.say(this.notice.text, ...this.notice.remedies);
  }

  private holdBack(error: unknown): boolean {
    if (!(error instanceof DeviceError) || isOutOfMemory(error)) return false;
    const { lostAt } = this.app.device;
    setTimeout(() => lostAt === this.app.device.lostAt && tell(error.message, 'error'), NOTICE_MS);
    return true;
  }

  private deviceFailed(gpu: GpuBackend, failure: DeviceFailure): void {
    const now = performance.now();
    this.app.device.lostAt = [...this.app.device.lostAt.filter((then) => now - then < LOSSES_WITHIN_MS), now];
    [this.app.device.down, this.app.device.everLost, this.cause] = [true, true, failure];
    gpu.destroy();
    void this.app.runner.pause();
    byId('job-cancel').click();
    for (const dialog of document.querySelectorAll('dialog')) dialog.close();
    clearErrors();
    this.say(sentenceOf(failure));
    void this.recover(
      this.restoring || this.app.device.lostAt.length >= MOST_LOSSES ? 'ask' : 'restore',
      this.restoring,
    );
  }

  private recover(way: 'ask' | 'restore' | 'afresh', halfRestored = false): Promise<void> {
    const { app } = this;
    return app.enqueue('Restarting the GPU', async (job) => {
      const lostSession = this.app.device.down ? await takeLostSession(app) : undefined;
      if (lostSession && !halfRestored) this.lostSession = lostSession;
      const lead = sentenceOf(this.cause);
      if (way === 'ask')
        return this.offerRemedies(`${lead} That has happened repeatedly, so Thalweg has not tried again.`);
      this.restoring = true;
      try {
        if (this.app.device.down && !(await this.reconnect(job)))
          this.offerRemedies(
            `${lead} The browser gives no new one. If a reload finds none either, Thalweg will run on the CPU.`,
            [this.again, this.reload],
          );
        else if (way === 'restore') await this.restore(lead, job);
        else this.lostSession = undefined;
      } catch (error) {
        const why = isCancelled(error) ? 'Bringing the map back was cancelled.' : messageOf(error);
        if (error instanceof RemediableError && error.remedy) this.say(`${lead} ${why}`, error.remedy, this.again);
        else this.offerRemedies(`${lead} ${why}`);
      } finally {
        this.restoring = false;
        void app.runner.pause();
      }
    });
  }

  private async reconnect({ signal }: Required<JobOptions>): Promise<boolean> {
    const { app } = this;
    for (const waitMs of WAITS_MS) {
      await sleep(waitMs);
      signal.throwIfAborted();
      const gpu = await requestGpuBackend(navigator.gpu).catch(() => undefined);
      if (!gpu) continue;
      app.display.view = await viewOn(gpu).catch((error) => {
        gpu.destroy();
        throw error;
      });
      app.backend = gpu;
      this.app.device.down = false;
      this.watch(gpu);
      return true;
    }
    return false;
  }

  private async restore(lead: string, job: Required<JobOptions>): Promise<void> {
    const { app, lostSession } = this;
    if (!lostSession) return this.say(`${lead} There was no map yet.`, this.reload, this.afresh);
    const outcome = await restoreLostSession(app, lostSession, job);
    if (this.cause.cause === 'memory') disableMemoryHeavyViews(app);
    // The first frame is part of the load that may bring a device down.
    for (const { frames } = app.display; app.display.frames === frames && !app.display.idle; ) await sleep(15);
    if (this.app.device.down) return;
    this.lostSession = undefined;
    this.say(`${lead} Thalweg has restarted it. ${outcome}`);
  }

  private offerRemedies(text: string, remedies = [this.again, this.afresh, this.reload]): void {
    const checkpoint = this.lostSession?.open.checkpoint;
    const kept = checkpoint?.kept
      ? ` Your map is kept on this device, as it was ${ageOf(checkpoint)}.`
      : this.lostSession
        ? ' Your latest work is not kept on this device, so only “Try again” can bring it back.'
        : '';
    this.say(`${text}${kept}`, ...remedies);
  }

  private say(text: string, ...remedies: Remedy[]): void {
    if (this.notice) withdraw(this.notice.text);
    this.notice = { text, remedies };
    tell(text, remedies.length > 0 ? 'error' : 'lasting', ...remedies);
  }

  private readonly again: Remedy = { label: 'Try again', take: () => this.recover('restore') };
  private readonly reload: Remedy = { label: 'Reload', take: () => location.reload() };
  private readonly afresh: Remedy = {
    label: 'Make a small world',
    take: async () => {
      await this.recover('afresh');
      await generateWorld(this.app, { recipe: this.app.openingWorld });
    },
  };
}
