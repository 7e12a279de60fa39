import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { note, progress } from '../../src/cli/report.ts';

afterEach(() => vi.useRealTimers());

function capture(stream) {
  vi.useFakeTimers();
  vi.stubEnv('TERM', 'xterm');
  const writes = [];
  const stderr = vi.spyOn(process, 'stderr', 'get').mockReturnValue({ ...stream, write: (text) => writes.push(text) });
  onTestFinished(() => stderr.mockRestore());
  return writes;
}

test('a terminal gets one bar, whose clock runs between reports, and which makes way for text', () => {
  const writes = capture({ isTTY: true, columns: 26 });
  const report = progress('Storm');
  report(0);
  report(0.5);
  vi.advanceTimersByTime(1000);
  note('Hello');
  report(0.99);
  report(1);
  vi.advanceTimersByTime(5000);
  expect(writes).toEqual([
    '\rStorm ░░░░░░░░░░  0% 0:00\x1b[K',
    '\rStorm █████░░░░░ 50% 0:01\x1b[K',
    '\r\x1b[K',
    'Hello\n',
    '\rStorm █████████░ 99% 0:01\x1b[K',
    '\r\x1b[K',
  ]);
});

test('a log gets a plain line every five seconds', () => {
  const writes = capture({ isTTY: false });
  const report = progress('Storm');
  for (let step = 1; step <= 128; step++) {
    vi.advanceTimersByTime(125);
    report(step / 128);
  }
  expect(writes).toEqual(['Storm: 31%\n', 'Storm: 62%\n', 'Storm: 93%\n']);
});
