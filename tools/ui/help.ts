import { el } from './dom.js';

type HelpRow = [keys: string[], action: string];

const MOVING: HelpRow[] = [
  [['W', 'A', 'S', 'D'], 'move, or scroll'],
  [['Shift'], 'sprint'],
  [['Space'], 'jump, rise'],
  [['F'], 'fly; C sinks'],
  [['G'], 'fly through walls'],
  [['E'], 'open a door'],
  [['T'], 'guided tour'],
  [['M'], 'orbit the level'],
  [['R'], 'back to the start'],
  [['Esc'], 'free the mouse'],
];

const LOOKING: HelpRow[] = [
  [['O'], 'occlusion on or off'],
  [['V'], 'split, difference'],
  [['X'], 'freeze and fly out'],
  [['B'], 'leaf boxes'],
  [['Click'], 'break, open a door'],
  [['Right click'], 'place'],
  [['Q'], 'pick a material'],
  [['Ctrl', 'Z'], 'undo'],
  [['Ctrl', 'Y'], 'redo'],
  [['H'], 'this help'],
];

export function createHelp(): HTMLElement {
  const cells = MOVING.flatMap((row, index) => [row, LOOKING[index]]).flatMap(([keys, action]) => [
    el('dt', '', ...keys.flatMap((key) => [' ', el('kbd', '', key)])),
    el('dd', '', action),
  ]);
  return el(
    'div',
    'help panel',
    el('div', 'for-keys', el('h2', '', 'Click the picture to look around'), el('dl', '', ...cells)),
    el(
      'p',
      'for-touch',
      'Drag on the left to move, and on the right to look. Tap on the right to jump. The menu at the top has the rest.',
    ),
  );
}
