import { effect } from '@preact/signals-core';
import { button, cssColor, el } from '../../ui/dom.js';
import { showError } from '../../ui/notices.js';

/** Something that a button or a key does. */
export interface Action {
  label: string;
  /** Keys as `onHotkeys` names them. The first is the one that is shown. */
  keys: string[];
  run(): unknown;
  isEnabled?(): boolean;
  /** An action that has this is shown as a switch. */
  isOn?(): boolean;
  /** Whether its keys work during a walk, which has keys of its own. */
  whileWalking?: boolean;
  /** Whether its key also works in a field. What was typed there is applied first. */
  whileTyping?: boolean;
}

export type Child = Node | string | false | undefined;

/** Creates an element whose children are made again whenever a signal that `render` reads changes. */
export function live(tag: keyof HTMLElementTagNameMap, className: string, render: () => Child[]): HTMLElement {
  const element = el(tag, className);
  effect(() => element.replaceChildren(...render().filter((child): child is Node | string => !!child)));
  return element;
}

/** Runs an action now, and shows its error if it fails. */
export function attempt(action: () => unknown): void {
  (async () => action())().catch(showError);
}

const KEY_NAMES: Record<string, string> = { pageup: 'PgUp', pagedown: 'PgDn', escape: 'Esc', delete: 'Del' };
const CONTROL_KEY = /Mac|iP/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

const keyName = (key: string): string =>
  key
    .split('+')
    .map((part) => (part === 'ctrl' ? CONTROL_KEY : (KEY_NAMES[part] ?? part[0].toUpperCase() + part.slice(1))))
    .join('+');

export function keyCap(key: string): HTMLElement {
  return Object.assign(el('kbd', '', keyName(key)), { ariaHidden: 'true' });
}

/** A button that shows its key, and follows whether its action is on and can be run. */
export function actionButton(action: Action, className = '', ...before: Node[]): HTMLButtonElement {
  const element = button('', () => attempt(() => action.run()));
  element.className = className;
  element.title = `${action.label} (${action.keys.map(keyName).join(' or ')})`;
  element.append(...before, el('span', '', action.label), keyCap(action.keys[0]));
  effect(() => {
    element.disabled = !(action.isEnabled?.() ?? true);
    element.ariaPressed = action.isOn?.().toString() ?? null;
  });
  return element;
}

/** A row of a list, with a name on the left and a figure on the right. */
export function rowButton(className: string, name: string, figure: string, onClick: () => unknown): HTMLElement {
  const row = el('button', `row ${className}`, el('span', '', name), el('small', '', figure));
  row.addEventListener('click', () => attempt(onClick));
  return row;
}

export function icon(path: string): SVGElement {
  const [svg, shape] = ['svg', 'path'].map((tag) => document.createElementNS('http://www.w3.org/2000/svg', tag));
  shape.setAttribute('d', path);
  svg.setAttribute('viewBox', '0 0 16 16');
  svg.append(shape);
  return svg;
}

export const labelled = (label: string, ...controls: HTMLElement[]): HTMLElement =>
  el('label', '', el('span', '', label), ...controls);

export const input = (type: string): HTMLInputElement => Object.assign(el('input'), { type, spellcheck: false });

export const numberInput = (): HTMLInputElement => Object.assign(input('number'), { step: 'any' });

/** Each key of `choices` is an option's text, and each value is that option's value. */
export function setChoices(select: HTMLSelectElement, choices: Record<string, string>): void {
  const { value } = select;
  select.replaceChildren(
    ...Object.entries(choices).map(([text, choice]) => new Option(text, choice, false, choice === value)),
  );
}

export function choice(choices: Record<string, string>): HTMLSelectElement {
  const select = el('select');
  setChoices(select, choices);
  return select;
}

export function swatch(color: number): HTMLElement {
  const element = el('span', 'swatch');
  element.style.background = cssColor(color);
  return element;
}

/** A control that kept the focus after the mouse used it would swallow the hotkeys. Keyboard users keep their place. */
export function releaseFocusIn(root: HTMLElement): void {
  let byKeyboard = false;
  const blur = (selector: string): void => {
    if (!byKeyboard) root.querySelector<HTMLElement>(selector)?.blur();
  };
  root.addEventListener('keydown', () => (byKeyboard = true), { capture: true });
  root.addEventListener('pointerdown', () => (byKeyboard = false), { capture: true });
  root.addEventListener('click', () => blur('button:focus, [type=checkbox]:focus, [type=range]:focus'));
  root.addEventListener('change', () => blur('select:focus, [type=color]:focus, [type=range]:focus'));
}
