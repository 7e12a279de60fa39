/** The tab that measures this machine, and gives a report to copy. */
import { MACHINE_BENCHMARKS, type Measurement, profileLines } from '../../api/checks.ts';
import { InputError } from '../../core/errors.ts';
import { button } from '../dialog.ts';
import { make } from '../page.ts';
import type { ComparedMap, CompareTab, Jobs } from './jobs.ts';
import { checkbox, figure, note } from './parts.ts';

const INTRODUCTION =
  'Each is timed on a map of its own, and then shown pass by pass. A “copy” is the time that this adapter takes to copy ' +
  'one number a cell, which lets machines be compared. Close other busy programs first. Nothing is sent anywhere.';

function reportOf(measurements: readonly Measurement[]): string {
  const sections = measurements.flatMap(({ name, width, height, figures, profile }) => {
    const labelWidth = Math.max(...figures.map(({ label }) => label.length));
    const lines = figures.map(({ label, value, unit }) => `  ${label.padEnd(labelWidth)}  ${figure(value)} ${unit}`);
    return [
      '',
      `${name}, ${width}×${height}`,
      ...lines,
      ...(profile ? ['', ...profileLines(profile).map((line) => `  ${line}`)] : []),
    ];
  });
  return [
    `Thalweg benchmark, ${new Date().toISOString().slice(0, 10)}`,
    `Adapter: ${measurements[0].adapter}`,
    `Browser: ${navigator.userAgent}`,
    `Processor threads: ${navigator.hardwareConcurrency}`,
    ...sections,
    '',
  ].join('\n');
}

export function benchmarkTab({ backend }: ComparedMap, jobs: Jobs): CompareTab {
  const boxes = Object.keys(MACHINE_BENCHMARKS).map((name) => checkbox(name, name));
  const report = make('textarea', { readOnly: true, ariaLabel: 'Benchmark report', spellcheck: false });
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(report.value);
      jobs.say('The report is on the clipboard.');
    } catch {
      report.focus();
      report.select();
      jobs.say('The browser refused the clipboard. The report is selected: press Ctrl+C or ⌘C.', true);
    }
  };
  const results = make('div', { className: 'compare-report', hidden: true }, report, button('Copy report', copy));
  const choices = boxes.map(({ element }) => element);
  const form = jobs.form(choices, 'Benchmark', 'Measuring', async ({ twins, alone, onProgress }) => {
    const names = boxes.filter(({ input }) => input.checked).map(({ input }) => input.name);
    if (names.length === 0) throw new InputError('Tick at least one benchmark.');
    results.hidden = true;
    const measurements: Measurement[] = [];
    await alone(async () => {
      for (const name of names) {
        jobs.say(`Measuring ${name}, ${measurements.length + 1} of ${names.length}…`);
        measurements.push(await twins.measure({ kind: backend.kind, name }));
        onProgress(measurements.length / names.length);
        report.value = reportOf(measurements);
        results.hidden = false;
      }
    });
    return 'The report is ready.';
  });
  return { title: 'This machine', content: [form, note(INTRODUCTION), results] };
}
