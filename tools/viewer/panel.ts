import GUI from 'lil-gui';

/** A lil-gui panel that gives up the focus after a click, since a focused control would swallow the walking keys. */
export function createPanel(title: string): GUI {
  const gui = new GUI({ title });
  const { domElement } = gui;
  // Someone who tabs through the panel keeps their place.
  let byKeyboard = false;
  const blur = (selector: string): void => {
    if (!byKeyboard) domElement.querySelector<HTMLElement>(selector)?.blur();
  };
  domElement.addEventListener('keydown', () => (byKeyboard = true), { capture: true });
  domElement.addEventListener('pointerdown', () => (byKeyboard = false));
  domElement.addEventListener('click', () => blur('button:focus, [type=checkbox]:focus'));
  domElement.addEventListener('change', () => blur('select:focus'));
  return gui;
}

export function addButton(gui: GUI, name: string, act: () => unknown): void {
  gui.add({ act }, 'act').name(name);
}
