import { button, el } from './dom.js';

/** More notices than this would hide the picture. */
const MOST_NOTICES = 4;
const HINT_MS = 3000;

type Actions = Record<string, () => unknown>;

const listOf = (): Element => document.querySelector('.notices') ?? document.body.appendChild(el('div', 'notices'));

/**
 * Shows a line of text, unless it is on show already, and returns a function that removes it. A hint fades. The others
 * have a button for each action, and stay until one is pressed. An action that fails is shown as an error.
 */
export function notify(message: string, kind: 'hint' | 'warning' | 'error', actions: Actions = {}): () => void {
  const list = listOf();
  const shown = [...list.children].find((other) => other.firstChild?.textContent === message);
  if (shown) return () => shown.remove();
  const notice = el('div', `notice panel ${kind}`, el('span', '', message));
  notice.role = kind === 'error' ? 'alert' : 'status';
  const choose = async (act: () => unknown): Promise<unknown> => (notice.remove(), act());
  if (kind === 'hint') setTimeout(() => notice.remove(), HINT_MS);
  else
    for (const [label, act] of Object.entries('Cancel' in actions ? actions : { ...actions, Dismiss: () => {} }))
      notice.append(button(label, () => void choose(act).catch(showError)));
  list.append(notice);
  if (list.childElementCount > MOST_NOTICES) (list.querySelector('.hint') ?? list.firstChild)?.remove();
  return () => notice.remove();
}

/** Offers work that was stored but not applied. Deleting it needs a second click, and the offer outlasts a download. */
export function offerStoredWork(
  message: string,
  choices: { use: Actions; download: () => void; remove: () => Promise<void> },
): () => void {
  let close: () => void;
  const offer = (): void => {
    close = notify(message, 'warning', {
      ...choices.use,
      Download: () => (choices.download(), offer()),
      Delete: confirm,
    });
  };
  const confirm = (): void => {
    const question = `${message} Delete for good? This cannot be undone.`;
    close = notify(question, 'error', { 'Delete for good': choices.remove, Cancel: offer });
  };
  offer();
  return () => close();
}

/** Shows an error, unless it only says that the user cancelled. */
export function showError(error: unknown): void {
  if (error instanceof DOMException && error.name === 'AbortError') return;
  notify(error instanceof Error ? error.message : String(error), 'error');
}

export const clearNotices = (): void => listOf().replaceChildren();
