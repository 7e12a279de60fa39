import { expect, test, vi } from 'vitest';
import { Runner } from '../../src/ui/runner.ts';

test('a held runner takes no step, and then does what was last asked of it', async () => {
  const run = vi.fn(async () => {});
  const runner = new Runner(
    run,
    () => 1000,
    () => {},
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
