import Stats from 'stats.js';
import { button, el, formatCount } from './dom.js';

/** The same count with occlusion and without, and the words that follow their ratio. */
export interface Saving {
  culled: number;
  other: number;
  text: string;
}

/** The occlusion switch and the live figures. */
export class Hud {
  readonly element: HTMLElement;
  readonly stats = new Stats();
  private readonly switch: HTMLButtonElement;
  private readonly factor = el('strong');
  private readonly verdict = el('span');
  private readonly figures = el('dl');

  constructor(title: string, onSwitch: () => void) {
    this.switch = button('', () => {
      onSwitch();
      this.switch.blur();
    });
    this.switch.className = this.switch.role = 'switch';
    const meters = this.stats.dom;
    meters.removeAttribute('style');
    meters.className = 'meters';
    // stats.js shows one panel at a time, and there is room for the frame rate and the time that scripts take.
    this.stats.showPanel(0);
    meters.querySelectorAll('canvas')[1].style.display = 'block';
    const saving = el('p', 'saving', this.factor, this.verdict);
    this.element = el('div', 'hud panel', el('h1', '', title), this.switch, saving, this.figures, meters);
  }

  showSwitch(on: boolean): void {
    if (this.switch.ariaChecked === String(on)) return;
    this.switch.ariaChecked = String(on);
    this.switch.replaceChildren(`Occlusion ${on ? 'on' : 'off'}`, el('kbd', '', 'O'));
  }

  /** A string says why there is no figure. */
  showSaving(saving: Saving | string): void {
    if (typeof saving === 'string') {
      this.factor.textContent = '';
      this.verdict.textContent = saving;
      return;
    }
    const factor = Math.max(1, saving.other) / Math.max(1, saving.culled);
    this.factor.textContent = `${factor < 10 ? factor.toFixed(1) : formatCount(Math.round(factor))}×`;
    this.verdict.textContent = saving.text;
  }

  showFigures(figures: Record<string, number | string>): void {
    const rows = Object.entries(figures).map(([name, value]) =>
      el('div', '', el('dt', '', name), el('dd', '', typeof value === 'number' ? formatCount(value) : value)),
    );
    this.figures.replaceChildren(...rows);
  }
}
