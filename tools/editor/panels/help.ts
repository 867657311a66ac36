import { button, el } from '../../ui/dom.js';
import { type Action, keyCap } from './controls.js';

const WORDS = {
  Leaf: 'A box-shaped part of the level, ideally one room. The level is culled and streamed by leaves.',
  PVS: "A leaf's potentially visible set: every leaf that can be seen from anywhere in it. Smaller is faster.",
  Authored: 'A leaf that you made or changed. Every rebake keeps it, and automatic leaves fill the rest.',
  Pack: 'The baked .voxleaf file that a game loads.',
};

/** The help dialog, which explains the tool's terms and lists every key. */
export function createHelp(actions: Action[]): HTMLDialogElement {
  const words = Object.entries(WORDS).flatMap(([word, meaning]) => [el('dt', '', word), el('dd', '', meaning)]);
  const keys = actions.map(({ label, keys: [key] }) => el('li', '', label, keyCap(key)));
  const dialog = el(
    'dialog',
    'panel',
    el('h2', '', 'The level tool'),
    el(
      'p',
      '',
      'Nothing that you do here can hide something that should be seen. Good leaves only make a level faster.',
    ),
    el('dl', '', ...words),
    el('ul', '', ...keys, el('li', '', 'Nudge the selection', el('kbd', '', 'Arrows'))),
    button('Close', () => dialog.close()),
  );
  return dialog;
}
