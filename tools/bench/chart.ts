import type { Method } from './page/side-by-side.js';
import { formatNumber } from './report.js';
import type { FrameRow } from './suites/frames.js';

const WIDTH = 984;
const MARGIN = 28;
const HEADER = 92;
const PANEL = { padding: 54, gap: 28 };
const BAR = { left: 96, right: 142, height: 15, pitch: 22, top: 30 };

const COLOURS: Record<Method, string> = {
  none: '#b9c0ca',
  frustum: '#8e99a8',
  greedy: '#e8c590',
  'section graph': '#e3a34b',
  PVS: '#86c9a4',
  full: '#1f9d63',
  'other build': '#6f9bd1',
};

const STYLE = `text { font: 12px system-ui, sans-serif; fill: #27303b }
  .title { font-size: 20px; font-weight: 700 } .level { font-size: 14px; font-weight: 700 }
  .muted { fill: #66717f } .ours { font-weight: 700 } .end { text-anchor: end }`;

const escape = (text: string): string =>
  text.replace(/\p{Cc}+/gu, ' ').replace(/[<>&]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const text = (x: number, y: number, content: string, style = ''): string =>
  `<text x="${x.toFixed(0)}" y="${y}" class="${style}">${escape(content)}</text>`;

/** Draws an SVG chart with a panel for each level and a bar for each method. `caption` names the hardware. */
export function drawChart(rows: FrameRow[], caption: string): string {
  const levels = [...new Set(rows.map((row) => row.level))];
  const columns = Math.min(2, levels.length);
  const panelWidth = (WIDTH - 2 * MARGIN - (columns - 1) * PANEL.gap) / columns;
  const panelHeight = PANEL.padding + (BAR.pitch * rows.length) / levels.length;
  const height = HEADER + Math.ceil(levels.length / columns) * panelHeight;
  const panels = levels.map((level, at) => {
    const x = MARGIN + (at % columns) * (panelWidth + PANEL.gap);
    const y = HEADER + Math.floor(at / columns) * panelHeight;
    return `<g transform="translate(${x} ${y})">\n${drawPanel(
      rows.filter((row) => row.level === level),
      panelWidth,
    )}\n</g>`;
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${height}" width="${WIDTH}" height="${height}">`,
    `<style>${STYLE}</style>`,
    `<rect width="${WIDTH}" height="${height}" rx="10" fill="#fbfcfd"/>`,
    text(MARGIN, 42, 'Median frame time: shorter is better', 'title'),
    text(MARGIN, 64, caption, 'muted'),
    ...panels,
    '</svg>\n',
  ].join('\n');
}

function drawPanel(rows: FrameRow[], width: number): string {
  const longest = Math.max(...rows.map((row) => row['median ms']));
  const bars = rows.flatMap((row, at) => {
    const y = BAR.top + at * BAR.pitch;
    const length = Math.max(1, ((width - BAR.left - BAR.right) * row['median ms']) / longest);
    const weight = row.method === 'full' ? 'ours' : '';
    return [
      text(BAR.left - 8, y + 12, row.method, `end ${weight}`),
      `<rect x="${BAR.left}" y="${y}" width="${length.toFixed(1)}" height="${BAR.height}" rx="2" fill="${COLOURS[row.method]}"/>`,
      text(BAR.left + length + 6, y + 12, `${formatNumber(row['median ms'])} ms`, weight),
      text(width, y + 12, formatNumber(row.triangles), `end ${weight || 'muted'}`),
    ];
  });
  return [
    text(0, 14, rows[0].level, 'level'),
    text(width, 14, 'triangles', 'end muted'),
    `<path d="M0 21.5H${width}" stroke="#dde2e8"/>`,
    ...bars,
  ].join('\n');
}
