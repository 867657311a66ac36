import { effect } from '@preact/signals-core';
import { button, el } from '../../ui/dom.js';
import type { PointerRouter } from '../view/pointer-router.js';
import type { Workspace } from '../workspace.js';
import { live } from './controls.js';

/** Shows what to do next, what is under the pointer, and how far the rebake is. */
export function createStatusBar(
  { analysis, document }: Workspace,
  router: PointerRouter,
  hint: () => string,
): HTMLElement {
  const [advice, state, bar] = [el('p', 'hint'), el('span'), el('progress')];
  const toggle = button('', () => analysis.togglePause());
  const place = live('p', 'muted', () => {
    const hit = router.pointed;
    return [hit && `${document.model.materials[hit.material]?.name} at ${hit.voxel.join(', ')}`];
  });
  effect(() => {
    const refusal = router.preview?.refusal;
    advice.title = advice.textContent = refusal ?? hint();
    advice.classList.toggle('refused', !!refusal);
  });
  effect(() => {
    const { progress, paused } = analysis;
    bar.value = progress;
    bar.hidden = toggle.hidden = progress === 1;
    state.className = progress === 1 ? 'done' : '';
    state.textContent = progress === 1 ? 'Up to date' : paused ? 'Rebake stopped' : 'Rebaking';
    toggle.textContent = paused ? 'Resume' : 'Cancel';
  });
  return el('footer', 'status', advice, place, el('div', 'rebake', state, bar, toggle));
}
