import { effect } from '@preact/signals-core';
import { cssColor, el, formatCount } from '../../ui/dom.js';
import type { Toolbox } from '../tools/toolbox.js';
import type { Workspace } from '../workspace.js';
import { COLORS, HEAT_RAMP, greatest } from '../view/tints.js';
import { type Child, input, live, swatch } from './controls.js';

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

function legend({ analysis, shows, showsPvs }: Workspace): Child[] {
  const entry = (color: number, text: string): HTMLElement => el('span', '', swatch(color), text);
  if (showsPvs)
    return [entry(COLORS.selected, 'Selected'), entry(COLORS.seen, 'May be seen'), entry(COLORS.hidden, 'Hidden')];
  if (!shows.heat)
    return shows.leaves ? [entry(COLORS.authored, 'Authored leaves'), 'Each other tint is an automatic leaf'] : [];
  if (!analysis.heat) return ['Triangles in the PVS: working them out…'];
  const ramp = el('span', 'ramp');
  ramp.style.background = `linear-gradient(to right, ${HEAT_RAMP.map(cssColor).join()})`;
  return ['Triangles in the PVS', el('span', '', '0', ramp, formatCount(greatest(analysis.heat.triangles)))];
}

/** The controls that lie over the viewport. */
export function createViewControls(
  workspace: Workspace,
  toolbox: Toolbox,
  switches: HTMLElement[],
  stairs: HTMLElement[],
): HTMLElement {
  const storeys = live('div', 'storeys panel', () => {
    const { storeys: all, storey, document } = workspace;
    return document.file.rooms ? [stairs[0], el('strong', '', `Storey ${all.indexOf(storey!) + 1}`), stairs[1]] : [];
  });
  const options = live('div', 'options panel', () => [toolbox.tool.options]);
  const corner = el('div', 'corner', el('div', 'switches', ...switches), options);
  return el(
    'div',
    'view-controls',
    corner,
    cutSlider(workspace),
    storeys,
    live('div', 'key panel', () => legend(workspace)),
  );
}
