import { cssColor, el, formatCount } from '../../ui/dom.js';
import type { Actions } from '../actions.js';
import type { Editor } from '../editor.js';
import { COLORS, HEAT_RAMP, greatest } from '../view/tints.js';
import { actionButton, input, swatch } from './controls.js';

function cutSlider(editor: Editor): HTMLElement {
  const slider = Object.assign(input('range'), { ariaLabel: 'Cut height' });
  const value = el('strong');
  const element = el('div', 'cut panel', el('span', 'muted', 'Cut'), slider, value);
  element.title = 'Hides all above this height (PgUp, PgDn)';
  slider.addEventListener('input', () => (editor.cutHeight = slider.valueAsNumber));
  editor.watches.add(
    () => [editor.document.bounds, editor.cutHeight, editor.cameras.kind],
    ({ min, max }, height, view) => {
      Object.assign(slider, { min: min[1] + 1, max: max[1], value: height });
      value.textContent = height >= max[1] ? 'none' : `${height}`;
      element.hidden = view === 'inside';
    },
  );
  return element;
}

function legend({ insight, shows, watches }: Editor): HTMLElement {
  const element = el('div', 'key panel');
  const entry = (color: number, text: string): HTMLElement => el('span', '', swatch(color), text);
  const ramp = el('span', 'ramp');
  ramp.style.background = `linear-gradient(to right, ${HEAT_RAMP.map(cssColor).join()})`;
  watches.add(
    () => [shows.heat, shows.leaves, insight.heat, !!insight.sight?.pvs],
    (isHeat, isLeaves, heat, hasPvs) => {
      if (isHeat && !hasPvs)
        element.replaceChildren(
          'Triangles in the PVS',
          ...(heat ? [el('span', '', '0', ramp, formatCount(greatest(heat)))] : [': working them out…']),
        );
      else if (hasPvs)
        element.replaceChildren(
          entry(COLORS.selected, 'Selected'),
          entry(COLORS.seen, 'May be seen'),
          entry(COLORS.hidden, 'Hidden'),
        );
      else
        element.replaceChildren(
          ...(isLeaves
            ? [entry(COLORS.authored, 'Authored leaves'), el('span', '', 'Each other tint is an automatic leaf')]
            : []),
        );
    },
  );
  return element;
}

/** The controls that lie over the picture. */
export function createViewControls(editor: Editor, { leaves, heat, props, reveal }: Actions): HTMLElement {
  const { watches } = editor;
  const options = el('div', 'options panel');
  watches.add(
    () => [editor.tool.options],
    (controls) => options.replaceChildren(controls ?? ''),
  );
  const switches = el(
    'div',
    'switches',
    ...[leaves, heat, props, reveal].map((action) => actionButton(action, watches)),
  );
  return el('div', 'view-controls', el('div', 'corner', switches, options), cutSlider(editor), legend(editor));
}
