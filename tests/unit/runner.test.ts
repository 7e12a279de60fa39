import { expect, onTestFinished, test, vi } from 'vitest';
import { CoalescedTask } from '../../src/app/coalesced-task.ts';
import { Runner } from '../../src/app/runner.ts';

test('a held runner takes no step, and then does what was last asked of it', async () => {
  const run = vi.fn(async () => {});
  const runner = new Runner(
    run,
    () => 1000,
    () => 0,
  );
  const held = (ask) =>
    runner.hold(async () => {
      run.mockClear();
      ask();
      await runner.hold(async () => {});
      await new Promise((resolve) => setTimeout(resolve, 20));
      expect(run).not.toHaveBeenCalled();
    });
  await held(() => runner.start());
  expect(runner.running).toBe(true);
  await held(() => {});
  expect(runner.running).toBe(true);
  await held(() => runner.pause());
  expect(runner.running).toBe(false);
});

test('a reading rests after its turn, even if it is asked for again only once it has ended', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const read = vi.fn(() => new Promise((resolve) => setTimeout(resolve, 100)));
  const latest = new CoalescedTask(read, () => 3);
  latest.request();
  await vi.advanceTimersByTimeAsync(110);
  latest.request();
  await vi.advanceTimersByTimeAsync(280);
  expect(read).toHaveBeenCalledTimes(1);
  await vi.advanceTimersByTimeAsync(40);
  expect(read).toHaveBeenCalledTimes(2);
});

test('a pause before the opening run holds it back', async () => {
  const runner = new Runner(
    async () => {},
    () => 60,
    () => 0,
  );
  await runner.pause();
  runner.startUnlessPaused();
  expect(runner.running).toBe(false);
});
