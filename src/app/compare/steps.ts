/** The tab that runs whole steps of a model on both backends. */

import { compareSteps, type Excerpt, type PassReport, type StepsComparison } from '../../api/checks.ts';
import { ALL_PROCESSES, processNamed } from '../../api/maps.ts';
import { make } from '../page.ts';
import type { ComparedMap, CompareTab, Jobs } from './jobs.ts';
import {
  caution,
  counted,
  figure,
  headline,
  labelled,
  note,
  placeOf,
  REPORT_HEAD,
  reportCells,
  table,
  windowChoice,
} from './parts.ts';
import { amountOf, sideBySide } from './pictures.ts';

const MAX_STEPS = 10_000;
const INTRODUCTION =
  'The steps run twice on a copy of the map. First the CPU repeats each of the GPU’s calls from the same inputs, and ' +
  'each must be within its pass’s tolerance. Then each backend runs alone, for the pictures and the times. There it ' +
  'feeds on its own rounding, so the two may drift apart, and no tolerance applies.';

/** The pass that comes nearest to its tolerance, or goes furthest beyond it. */
function tightest(reports: readonly PassReport[]): PassReport {
  const share = ({ maxError, tolerance }: PassReport): number => maxError / tolerance || 0;
  return reports.reduce((worst, report) => (share(report) > share(worst) ? report : worst));
}

function present(comparison: StepsComparison, excerpt: Excerpt): Node[] {
  const { reports, outputs, drift, calls } = comparison;
  const worst = tightest(reports);
  const whose = worst.maxError > 0 ? `The error is from one call of ${worst.name}.` : 'Every call matches exactly.';
  return [
    headline(worst.ok, worst, comparison),
    ...(worst.ok ? [] : [caution(`The error is in ${worst.where}.`)]),
    note(`${whose} In the pictures each backend runs alone, and rounding adds up.`),
    sideBySide(outputs, excerpt),
    table(`The worst of ${counted(calls, 'call')}, from equal inputs`, REPORT_HEAD, reports.map(reportCells)),
    table(
      'The largest difference, with each backend left to itself',
      ['After step', ...outputs.map(({ label }) => label)],
      drift.map(({ step, errors }) => [figure(step), ...errors.map((error, lane) => amountOf(outputs[lane], error))]),
    ),
    note(`The steps ran on ${placeOf(excerpt.rect)}, with the map’s own settings.`),
  ];
}

export function stepsTab(subject: ComparedMap, jobs: Jobs): CompareTab {
  const options = ALL_PROCESSES.map(({ name, label }) => make('option', { value: name }, label));
  const model = make('select', { name: 'model' }, ...options);
  const count = make('input', { type: 'number', name: 'steps', required: true, value: '16' });
  Object.assign(count, { min: 1, max: MAX_STEPS });
  const area = windowChoice(subject);
  const results = make('div', { className: 'compare-results' }, note(INTRODUCTION));
  const controls = [labelled('Model', model), labelled('Steps', count), area.element];
  const form = jobs.form(controls, 'Compare', 'Running the steps', async (job) => {
    const plan = { model: model.value, steps: count.valueAsNumber };
    results.replaceChildren(note(INTRODUCTION));
    const excerpt = await area.take();
    const comparison = await job.alone(() => compareSteps(subject.backend, { ...plan, excerpt }, job));
    results.replaceChildren(...present(comparison, excerpt));
    const failed = comparison.reports.filter(({ ok }) => !ok).map(({ name }) => name);
    const outcome = failed.length > 0 ? `beyond tolerance in ${failed.join(', ')}` : 'every call is within tolerance';
    return `${counted(plan.steps, 'step')} of ${processNamed(plan.model).label}: ${outcome}.`;
  });
  return { title: 'Whole steps', content: [form, results] };
}
