import { expect, test } from 'vitest';
import { useLab } from '../support/chrome.ts';

const run = useLab();

test.each([1, 8])('every pass matches its twin with %d cells a thread', async (cellRows) => {
  const reports = await run('gpu', (lab, gpu, cellRows) => lab.verify(Object.assign(gpu, { cellRows })), cellRows);
  expect(reports.length).toBeGreaterThan(40);
  expect(reports.filter(({ ok }) => !ok)).toEqual([]);
});
