import { effect } from '@preact/signals-core';
import { cssColor, el, formatCount } from '../../ui/dom.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';
import { COLORS, HEAT_RAMP, greatest } from '../view/tints.js';
import { type Action, actionButton, input, swatch } from './controls.js';

function cutSlider(workspace: Workspace): HTMLElement {
  const slider = Object.assign(input('range'), { ariaLabel: 'Cut height' });
  const value = el('strong');
  const element = el('div', 'cut panel', el('span', 'muted', 'Cut'), slider, value);
  element.title = 'Hides all above this height (PgUp, PgDn)';
  slider.addEventListener('input', () => (workspace.cutHeight = slider.valueAsNumber));
  effect(() => {
    const { cutHeight, cameras, document } = workspace;
    const { min, max } = document.bounds;
    Object.assign(slider, { min: min[1] + 1, max: max[1], value: cutHeight });
    value.textContent = cutHeight >= max[1] ? 'none' : `${cutHeight}`;
    element.hidden = cameras.kind === 'inside';
  });
  return element;
}

function legend({ insight, shows }: Workspace): HTMLElement {
  const element = el('div', 'key panel');
  const entry = (color: number, text: string): HTMLElement => el('span', '', swatch(color), text);
  const ramp = el('span', 'ramp');
  ramp.style.background = `linear-gradient(to right, ${HEAT_RAMP.map(cssColor).join()})`;
  const contents = (): (Node | string)[] => {
    const { leaves, heat } = insight;
    if (leaves?.pvs)
      return [entry(COLORS.selected, 'Selected'), entry(COLORS.seen, 'May be seen'), entry(COLORS.hidden, 'Hidden')];
    const scale = heat && el('span', '', '0', ramp, formatCount(greatest(heat.triangles)));
    if (shows.heat) return ['Triangles in the PVS', scale ?? ': working them out…'];
    const automatic = el('span', '', 'Each other tint is an automatic leaf');
    return shows.leaves ? [entry(COLORS.authored, 'Authored leaves'), automatic] : [];
  };
  effect(() => element.replaceChildren(...contents()));
  return element;
}

/** The controls that lie over the picture. */
export function createViewControls(workspace: Workspace, toolbox: Toolbox, actions: Action[]): HTMLElement {
  const options = el('div', 'options panel');
  effect(() => options.replaceChildren(toolbox.tool.options ?? ''));
  const switches = el('div', 'switches', ...actions.map((action) => actionButton(action)));
  return el('div', 'view-controls', el('div', 'corner', switches, options), cutSlider(workspace), legend(workspace));
}
