import Stats from 'stats.js';
import { button, el, formatCount } from './dom.js';

/** A count with occlusion (`culled`) and without (`other`), and the words to show after their ratio. */
export interface Reduction {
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
    const summary = el('summary', 'muted', 'Figures');
    summary.addEventListener('click', () => summary.blur());
    const details = el('details', '', summary, this.figures, meters);
    details.open = !matchMedia('(width < 600px), (height < 500px) and (pointer: coarse)').matches;
    this.element = el('div', 'hud panel', el('h1', '', title), this.switch, saving, details);
  }

  showSwitch(on: boolean): void {
    if (this.switch.ariaChecked === String(on)) return;
    this.switch.ariaChecked = String(on);
    this.switch.replaceChildren(`Occlusion ${on ? 'on' : 'off'}`, el('kbd', '', 'O'));
  }

  /** A string is shown in place of a figure. */
  showReduction(reduction: Reduction | string): void {
    if (typeof reduction === 'string') {
      this.factor.textContent = '';
      this.verdict.textContent = reduction;
      return;
    }
    const factor = Math.max(1, reduction.other) / Math.max(1, reduction.culled);
    this.factor.textContent = `${factor < 10 ? factor.toFixed(1) : formatCount(Math.round(factor))}×`;
    this.verdict.textContent = reduction.text;
  }

  showFigures(figures: Record<string, number | string>): void {
    const rows = Object.entries(figures).map(([name, value]) =>
      el('div', '', el('dt', '', name), el('dd', '', typeof value === 'number' ? formatCount(value) : value)),
    );
    this.figures.replaceChildren(...rows);
  }
}
