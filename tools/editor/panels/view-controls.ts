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

function legend({ analysis, document, shows, showsPvs }: Workspace): Child[] {
  const entry = (color: number, text: string): HTMLElement => el('span', '', swatch(color), text);
  const doors = analysis.hasDoors ? `, doors ${analysis.doors}` : '';
  if (showsPvs)
    return [
      entry(COLORS.selected, 'Selected'),
      entry(COLORS.seen, `May be seen${doors}`),
      entry(COLORS.hidden, 'Hidden'),
    ];
  if (!shows.heat)
    return shows.leaves ? [entry(COLORS.authored, 'Authored leaves'), 'Each other tint is an automatic leaf'] : [];
  if (!analysis.heat) return ['Triangles in the PVS: working them out…'];
  const ramp = el('span', 'ramp');
  const { budget } = document.file;
  ramp.style.background = `linear-gradient(to right, ${HEAT_RAMP.slice(0, budget && 2)
    .map(cssColor)
    .join()})`;
  const scale = el('span', '', '0', ramp, formatCount(budget ?? greatest(analysis.heat.triangles)));
  return [`Triangles in the PVS${doors}`, scale, !!budget && entry(COLORS.overBudget, 'Over budget')];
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
    el(
      'div',
      'bottom',
      live('div', 'key panel', () => legend(workspace)),
      storeys,
    ),
  );
}
