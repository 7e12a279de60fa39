/** The tab that does what the `verify` command does. */
import { type PassReport, REGISTRY, verify } from '../../api/checks.ts';
import { make } from '../page.ts';
import type { ComparedMap, CompareTab, Jobs } from './jobs.ts';
import { counted, note, REPORT_HEAD, reportCells, row, table } from './parts.ts';

const INTRODUCTION =
  `Runs all ${REGISTRY.length} passes against their twins, as the verify command does. It uses small built-in maps ` +
  'with flats, pits, voids and every kind of edge, and not yours.';

export function checkAllTab({ backend }: ComparedMap, jobs: Jobs): CompareTab {
  const results = make('div', { className: 'compare-results' });
  const form = jobs.form([note(INTRODUCTION)], 'Check all', 'Checking every pass', async (job) => {
    const list = table('', REPORT_HEAD, []);
    const [body] = list.tBodies;
    let [checked, failed] = [0, 0];
    const onReport = (report: PassReport): void => {
      // Failures go to the top, where they are seen.
      body.insertBefore(row(reportCells(report)), report.ok ? null : (body.rows[failed++] ?? null));
      list.createCaption().textContent = `${++checked} of ${REGISTRY.length} passes checked`;
      if (!list.isConnected) results.append(list);
    };
    results.replaceChildren();
    await job.alone(() => verify(backend, { ...job, onReport }));
    return failed > 0
      ? `${counted(failed, 'pass', 'passes')} of ${checked} did not match the CPU. Try another browser or driver.`
      : `All ${checked} passes agree with their twins.`;
  });
  return { title: 'Every pass', content: [form, results] };
}
