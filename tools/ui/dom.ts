/** Creates an element with its children. Strings become text, never markup, so names from files are safe here. */
export function el<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

export function button(label: string, onClick: () => void): HTMLButtonElement {
  const element = el('button', '', label);
  element.addEventListener('click', onClick);
  return element;
}

export const cssColor = (color: number): string => `#${color.toString(16).padStart(6, '0')}`;

const COUNT_FORMAT = new Intl.NumberFormat('en');

export const formatCount = (count: number): string => COUNT_FORMAT.format(count);

export function context2d(
  canvas: HTMLCanvasElement,
  settings?: CanvasRenderingContext2DSettings,
): CanvasRenderingContext2D {
  const context = canvas.getContext('2d', settings);
  if (!context) throw new Error('This browser cannot draw on a canvas.');
  return context;
}
