import { isForControl } from 'voxleaf/three';

/** Keys are lower-case letters as typed, or `ctrl+z` and `ctrl+shift+z`; `ctrl` is also the Mac's command key. */
export function onHotkeys(actions: Record<string, () => void>, signal?: AbortSignal): void {
  const press = (event: KeyboardEvent): void => {
    if (event.altKey || isForControl(event)) return;
    const ctrl = event.ctrlKey || event.metaKey;
    // Shift alone is no modifier, since it is held down to sprint.
    const name = `${ctrl ? 'ctrl+' : ''}${ctrl && event.shiftKey ? 'shift+' : ''}${letterOf(event)}`;
    if (!Object.hasOwn(actions, name)) return;
    event.preventDefault();
    if (ctrl || !event.repeat) actions[name]();
  };
  addEventListener('keydown', press, { signal });
}

/** On a keyboard with no Latin letters, a key stands for the letter at its position on a US keyboard. */
const letterOf = ({ key, code }: KeyboardEvent): string =>
  (/^[ -~]+$/.test(key) ? key : code.replace('Key', '')).toLowerCase();
