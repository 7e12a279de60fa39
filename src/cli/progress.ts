/** Progress on standard error: one bar that is redrawn on a terminal, and a line now and then in a log. */

const REDRAW_MS = 100;
const LOG_LINE_MS = 5000;
const BAR_COLUMNS = 30;
const ERASE_LINE = '\r\x1b[K';

/** Keeps the clock of the bar on show running, through work that reports seldom. */
let ticker: NodeJS.Timeout | undefined;

/** Takes the bar off the terminal, so that text can be written. It comes back with the next report. */
export function clearProgress(): void {
  if (ticker) process.stderr.write(ERASE_LINE);
  clearInterval(ticker);
  ticker = undefined;
}

function clock(ms: number): string {
  const seconds = Math.floor(ms / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

function barLine(label: string, done: number, elapsedMs: number): string {
  // A line that wraps cannot be redrawn.
  const columns = (process.stderr.columns || 80) - 1;
  const figures = `${String(Math.floor(100 * done)).padStart(2)}% ${clock(elapsedMs)}`;
  const width = Math.min(BAR_COLUMNS, columns - label.length - figures.length - 2);
  const bar = width > 0 ? [`${'█'.repeat(Math.floor(done * width))}`.padEnd(width, '░')] : [];
  return [label, ...bar, figures].join(' ').slice(0, columns);
}

function drawBar(label: string): (done: number) => void {
  const start = performance.now();
  let drawnAt = 0;
  let share = 0;
  let own: NodeJS.Timeout | undefined;
  const draw = (): void => {
    drawnAt = performance.now();
    process.stderr.write(`\r${barLine(label, share, drawnAt - start)}\x1b[K`);
  };
  return (done) => {
    if (done >= 1) return clearProgress();
    share = Math.max(done, 0);
    if (!ticker || ticker !== own) {
      clearInterval(ticker);
      own = setInterval(draw, 1000).unref();
      ticker = own;
      draw();
    } else if (performance.now() - drawnAt >= REDRAW_MS) draw();
  };
}

function writeLines(label: string): (done: number) => void {
  let writtenAt = performance.now();
  let written = -1;
  return (done) => {
    const percent = Math.floor(100 * done);
    if (done >= 1 || percent === written || performance.now() - writtenAt < LOG_LINE_MS) return;
    [writtenAt, written] = [performance.now(), percent];
    process.stderr.write(`${label}: ${percent}%\n`);
  };
}

/** Gives a function to be told the share that is done, from 0 to 1. At 1 the bar is taken away. */
export function progress(label: string): (done: number) => void {
  return process.stderr.isTTY && process.env.TERM !== 'dumb' ? drawBar(label) : writeLines(label);
}
