import { button, el } from '../../ui/dom.js';
import type { Editor } from '../editor.js';

const WALK_HINT =
  'O switches occlusion on and off. What you break or place is kept in the level. P goes back to editing.';

/** What to do next, what is under the pointer, and how far the rebake is. */
export function createStatusBar(editor: Editor): HTMLElement {
  const { draft, watches, document } = editor;
  const [hint, place, state, bar] = [el('p', 'hint'), el('p', 'muted'), el('span'), el('progress')];
  const toggle = button('', () => (draft.paused = !draft.paused));
  watches.add(
    () => [editor.preview?.refusal, editor.walk ? WALK_HINT : editor.tool.hint()],
    (refusal, text) => {
      hint.title = hint.textContent = refusal ?? text;
      hint.classList.toggle('refused', !!refusal);
    },
  );
  watches.add(
    () => [editor.pointed],
    (hit) =>
      (place.textContent = hit ? `${document.model.materials[hit.material].name} at ${hit.voxel.join(', ')}` : ''),
  );
  watches.add(
    () => [draft.progress, draft.paused],
    (progress, paused) => {
      bar.value = progress;
      bar.hidden = toggle.hidden = progress === 1;
      state.className = progress === 1 ? 'done' : '';
      state.textContent = progress === 1 ? 'Up to date' : paused ? 'Rebake stopped' : 'Rebaking';
      toggle.textContent = paused ? 'Go on' : 'Cancel';
    },
  );
  return el('footer', 'status', hint, place, el('div', 'rebake', state, bar, toggle));
}
