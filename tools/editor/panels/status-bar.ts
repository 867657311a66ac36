import { effect } from '@preact/signals-core';
import { button, el } from '../../ui/dom.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';

const WALK_HINT =
  'O switches occlusion on and off. What you break or place is kept in the level. P goes back to editing.';

/** What to do next, what is under the pointer, and how far the rebake is. */
export function createStatusBar(
  { insight, document }: Workspace,
  toolbox: Toolbox,
  isWalking: () => boolean,
): HTMLElement {
  const [hint, place, state, bar] = [el('p', 'hint'), el('p', 'muted'), el('span'), el('progress')];
  const toggle = button('', () => insight.togglePause());
  effect(() => {
    const refusal = toolbox.preview?.refusal;
    hint.title = hint.textContent = refusal ?? (isWalking() ? WALK_HINT : toolbox.tool.hint());
    hint.classList.toggle('refused', !!refusal);
  });
  effect(() => {
    const hit = toolbox.pointed;
    place.textContent = hit ? `${document.model.materials[hit.material]?.name} at ${hit.voxel.join(', ')}` : '';
  });
  effect(() => {
    const { progress, paused, isDone } = insight;
    bar.value = progress;
    bar.hidden = toggle.hidden = isDone;
    state.className = isDone ? 'done' : '';
    state.textContent = isDone ? 'Up to date' : paused ? 'Rebake stopped' : 'Rebaking';
    toggle.textContent = paused ? 'Go on' : 'Cancel';
  });
  return el('footer', 'status', hint, place, el('div', 'rebake', state, bar, toggle));
}
