import GUI from 'lil-gui';

/** Whether the user has moved the focus with Tab since the last click. Such a user keeps their place in the panel. */
let isTabbing = false;
addEventListener('keydown', ({ key }) => (isTabbing ||= key === 'Tab'), { capture: true });
addEventListener('pointerdown', () => (isTabbing = false), { capture: true });

/** A lil-gui panel that gives up the focus after a click, since a focused control would swallow the walking keys. */
export function createPanel(title: string): GUI {
  const gui = new GUI({ title });
  const { domElement } = gui;
  const blur = (selector: string): void => {
    if (!isTabbing) domElement.querySelector<HTMLElement>(selector)?.blur();
  };
  // A dropdown that was closed without a choice still has the focus, and would take a letter for a choice.
  const passOn = (event: KeyboardEvent): void => {
    if (isTabbing || event.key.length > 1 || !(event.target instanceof HTMLSelectElement)) return;
    event.preventDefault();
    blur('select:focus');
    document.body.dispatchEvent(new KeyboardEvent('keydown', event));
  };
  domElement.addEventListener('keydown', passOn, { capture: true });
  domElement.addEventListener('click', () => blur('button:focus, [type=checkbox]:focus'));
  domElement.addEventListener('change', () => blur('select:focus'));
  return gui;
}

export function addButton(gui: GUI, name: string, act: () => unknown): void {
  gui.add({ act }, 'act').name(name);
}
