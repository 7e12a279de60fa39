import { describe, test } from 'vitest';
import { expectBalance } from '../support/balance.ts';
import { useLab } from '../support/chrome.ts';

const run = useLab();

describe.each(['gpu', 'cpu'])('on the %s', (kind) => {
  test.each(['closed', 'open'])('nothing drifts in 10,000 steps with %s edges and brushes', (edges) =>
    expectBalance(run, kind, edges, 10_000),
  );
});
