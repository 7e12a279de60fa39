/** The dialog that sets the GPU against the CPU. It only ever reads the map. */
import './compare.css';
import { ask } from '../dialog.ts';
import { make } from '../page.ts';
import { benchmarkTab } from './benchmark.ts';
import { checkAllTab } from './check.ts';
import { type ComparedMap, type CompareTab, Jobs } from './jobs.ts';
import { passTab } from './pass.ts';
import { stepsTab } from './steps.ts';

const NO_GPU = 'WebGPU is not available here, so there is no GPU to compare. The CPU can still be measured.';

function tabsFor(tabMakers: readonly CompareTab[], onChoice: () => void): { list: HTMLElement; panels: HTMLElement[] } {
  const panels = tabMakers.map(({ content }, index) =>
    make('div', { id: `compare-panel-${index}`, role: 'tabpanel', tabIndex: 0 }, ...content),
  );
  const tabs = tabMakers.map(({ title }, index) =>
    make('button', { id: `compare-tab-${index}`, type: 'button', role: 'tab', onclick: () => choose(index) }, title),
  );
  function choose(chosen: number): void {
    for (const [index, tab] of tabs.entries()) {
      Object.assign(tab, { ariaSelected: String(index === chosen), tabIndex: index === chosen ? 0 : -1 });
      panels[index].hidden = index !== chosen;
    }
    onChoice();
  }
  for (const [index, tab] of tabs.entries()) {
    tab.setAttribute('aria-controls', panels[index].id);
    panels[index].setAttribute('aria-labelledby', tab.id);
    tab.onkeydown = (event) => {
      const next = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      const wrapped = (next + tabs.length) % tabs.length;
      choose(wrapped);
      tabs[wrapped].focus();
    };
  }
  choose(0);
  return { list: make('div', { role: 'tablist', ariaLabel: 'What to run' }, ...tabs), panels };
}

/** Resolves when the dialog is closed, which also cancels its work. */
export async function openComparison(subject: ComparedMap): Promise<void> {
  const opener = document.activeElement;
  const hasGpu = subject.backend.kind === 'gpu';
  const shown = ask('GPU against CPU', (_, closed) => {
    const jobs = new Jobs(subject.terrain, closed);
    const tabMakers = hasGpu ? [passTab, stepsTab, checkAllTab, benchmarkTab] : [benchmarkTab];
    const { list, panels } = tabsFor(
      tabMakers.map((sheet) => sheet(subject, jobs)),
      () => jobs.forget(),
    );
    const adapter = make('p', { className: 'compare-adapter' }, hasGpu ? `GPU: ${subject.backend.adapter}` : NO_GPU);
    return { body: [make('div', { className: 'compare' }, adapter, list, ...panels)], buttons: [jobs.element] };
  });
  // The first pass is run unasked, so that the dialog opens on pictures.
  if (hasGpu) document.querySelector<HTMLFormElement>('.compare form')?.requestSubmit();
  await shown;
  if (opener instanceof HTMLElement) opener.focus();
}
