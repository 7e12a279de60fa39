import { comparePass, type Excerpt, type PassComparison, REGISTRY, TIMED_RUNS } from '../../api/checks.ts';
import { make } from '../page.ts';
import type { ComparedMap, CompareTab, Jobs } from './jobs.ts';
import { caution, counted, figure, headline, labelled, note, placeOf, table, windowChoice } from './parts.ts';
import { outputTable, sideBySide } from './pictures.ts';

const INTRODUCTION =
  'Every GPU pass has a twin that runs on the CPU. Compare gives both a copy of the map as it is ' +
  'now, and shows where their results differ. Your map is not changed.';

function passChoice(): HTMLSelectElement {
  const names = REGISTRY.map(({ pass }) => pass.name);
  const groups = [...new Set(names.map((name) => name.split('/')[0]))].map((label) => {
    const own = names.filter((name) => name.startsWith(`${label}/`));
    return make('optgroup', { label }, ...own.map((name) => make('option', {}, name)));
  });
  return Object.assign(make('select', { name: 'pass' }, ...groups), { value: 'storm/advance' });
}

function sizeOfError({ report, outputs }: PassComparison): string {
  const worst = outputs.find(({ maxError }) => maxError === report.maxError);
  if (!worst?.largest || report.maxError === Infinity) return `The largest error is in ${report.where}.`;
  return `The error in ${worst.label} is ${figure(report.maxError / worst.largest, 2)} of its largest value.`;
}

function present(comparison: PassComparison, excerpt: Excerpt): Node[] {
  const { report, outputs, counters, calls, madeUp } = comparison;
  const counts = counters.map(({ name, gpu, cpu, errorPerCell }) => [
    name,
    gpu.toLocaleString('en'),
    cpu.toLocaleString('en'),
    figure(errorPerCell),
  ]);
  const idle = outputs.every(({ changed }) => changed === 0) && counters.every(({ cpu }) => cpu === 0n);
  const method = [
    `${report.name} ran on ${placeOf(excerpt.rect)}, with the settings that Check all gives it.`,
    'Errors and tolerances are in the units that the outputs are stored in.',
    calls > 1 && `Of ${counted(calls, 'way')} to call it, the one nearest to its tolerance is shown.`,
    madeUp.length > 0 && `A map holds no ${madeUp.join(' or ')}, so noise stands in.`,
    `Each time is the fastest of ${TIMED_RUNS} runs, without uploads and read-backs.`,
  ];
  return [
    headline(report.ok, report, comparison),
    ...(report.ok ? [] : [caution(sizeOfError(comparison))]),
    ...(idle ? [note('This pass found nothing to do here, so agreement shows little.')] : []),
    ...(outputs.length > 0 ? [sideBySide(outputs, excerpt), outputTable(outputs)] : []),
    ...(counts.length > 0 ? [table('Counters', ['Counter', 'GPU', 'CPU', 'Error a cell'], counts)] : []),
    note(method.filter(Boolean).join(' ')),
  ];
}

export function passTab(subject: ComparedMap, jobs: Jobs): CompareTab {
  const [pass, area] = [passChoice(), windowChoice(subject)];
  const results = make('div', { className: 'compare-results' }, note(INTRODUCTION));
  const form = jobs.form([labelled('Pass', pass), area.element], 'Compare', 'Running the pass', async (job) => {
    const name = pass.value;
    results.replaceChildren(note(INTRODUCTION));
    const excerpt = await area.take();
    const comparison = await job.alone(() => comparePass(subject.backend, excerpt, name, job));
    results.replaceChildren(...present(comparison, excerpt));
    const { ok, maxError, tolerance } = comparison.report;
    return `${name} ${ok ? 'agrees with' : 'differs from'} its twin: error ${figure(maxError)}, tolerance ${figure(tolerance)}.`;
  });
  return { title: 'One pass', content: [form, results] };
}
