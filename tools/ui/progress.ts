import type { BakeProgress } from 'voxleaf/bake';
import { button, el } from './dom.js';

export interface Task {
  /** Aborted when the user cancels, or when the next task starts. */
  signal: AbortSignal;
  /** Without a fraction, the bar only shows that something is going on. */
  report: (step: string, fraction?: number) => void;
}

export const BAKE_STEPS: Record<BakeProgress['step'], string> = {
  props: 'Placing props',
  light: 'Spreading light',
  leaves: 'Finding rooms',
  visibility: 'Working out what each room sees',
  pack: 'Packing',
};

let running: AbortController | undefined;

/** Runs one task at a time, under a progress bar with a button to cancel it. */
export async function withProgress<Result>(title: string, work: (task: Task) => Promise<Result>): Promise<Result> {
  running?.abort();
  const controller = (running = new AbortController());
  const [bar, step] = [el('progress'), el('p', 'muted')];
  const cancel = button('Cancel', () => controller.abort());
  const cover = el('div', 'progress', el('div', 'panel', el('h2', '', title), bar, step, cancel));
  controller.signal.addEventListener('abort', () => cover.remove());
  document.body.append(cover);
  const report = (text: string, fraction?: number): void => {
    step.textContent = text;
    if (fraction === undefined) bar.removeAttribute('value');
    else bar.value = fraction;
  };
  try {
    return await work({ signal: controller.signal, report });
  } finally {
    cover.remove();
  }
}
