import { button, el } from './dom.js';

/** More than this would hide the picture. The oldest go first. */
const MOST_NOTICES = 4;
const HINT_MS = 3000;

const listOf = (): Element => document.querySelector('.notices') ?? document.body.appendChild(el('div', 'notices'));

/** Shows a line of text, once however often it is asked for. A hint fades; the others stay until dismissed. */
export function notify(
  message: string,
  kind: 'hint' | 'warning' | 'error',
  actions: Record<string, () => void> = {},
): void {
  const list = listOf();
  for (const shown of list.children) if (shown.firstChild?.textContent === message) return;
  const notice = el('div', `notice panel ${kind}`, el('span', '', message));
  notice.role = kind === 'error' ? 'alert' : 'status';
  if (kind === 'hint') setTimeout(() => notice.remove(), HINT_MS);
  else
    for (const [label, act] of Object.entries<() => void>({ ...actions, Dismiss: () => {} }))
      notice.append(
        button(label, () => {
          notice.remove();
          act();
        }),
      );
  list.append(notice);
  if (list.childElementCount > MOST_NOTICES) list.firstChild?.remove();
}

/** Says nothing about work that the user cancelled. */
export function showError(error: unknown): void {
  if (error instanceof DOMException && error.name === 'AbortError') return;
  notify(error instanceof Error ? error.message : String(error), 'error');
}

export const clearNotices = (): void => listOf().replaceChildren();
