import type { Page } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import type { Viewer } from '../../../tools/viewer/viewer.js';
import type { TestBrowser } from '../../support/browser.js';

declare global {
  const viewer: Viewer;
}

export const eventually = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 60_000 });

/** Gives a function that opens tabs which share their storage. Only uncaught errors count against the test. */
export async function openWindow(browser: TestBrowser, viewport: { width: number; height: number }, hasTouch = false) {
  const blank = await browser.open();
  const context = await blank.context().browser()!.newContext({ viewport, hasTouch, isMobile: hasTouch });
  await blank.close();
  onTestFinished(() => context.close());
  return async (url: string) => {
    const page = await context.newPage();
    page.on('pageerror', (error) => browser.errors.push(error.stack ?? error.message));
    await page.goto(url);
    return page;
  };
}

/** Starts a server that the test may stop, and that stops with the test otherwise. */
export async function untilTestEnds(starting: Promise<{ url: string; close(): Promise<void> }>) {
  const server = await starting;
  let closed: Promise<void> | undefined;
  const close = () => (closed ??= server.close());
  onTestFinished(close);
  return { url: server.url, port: Number(new URL(server.url).port), close };
}

/** What a person sees of the viewer in a page, and does to it. */
export function drive(page: Page) {
  page.setDefaultTimeout(60_000);
  const figure = (name: string) => page.locator('.hud dl div', { hasText: name }).locator('dd').textContent();
  const control = (name: string) => page.locator('.lil-controller', { has: page.getByText(name, { exact: true }) });
  return {
    page,
    control,
    text: (selector: string) => page.locator(selector).innerText(),
    count: async (name: string) => Number.parseInt((await figure(name))!.replaceAll(',', '')),
    position: () => page.evaluate(() => viewer.current!.walk.walker.position),
    shows: (name: string) => page.waitForFunction(`window.viewer?.current?.opened.name === ${JSON.stringify(name)}`),
    /** Folds the panel or one of its folders, or unfolds it. */
    toggle: async (title: string) => {
      await page.locator('.lil-title', { hasText: title }).click();
      await page.waitForFunction(() => !document.querySelector('.lil-transition'));
    },
    hold: async (key: string, until: () => Promise<unknown>) => {
      await page.keyboard.down(key);
      await until();
      await page.keyboard.up(key);
    },
    choose: async (label: string, files: string[]) => {
      const [chooser] = await Promise.all([
        page.waitForEvent('filechooser'),
        page.getByText(label).filter({ visible: true }).click(),
      ]);
      await chooser.setFiles(files);
    },
    /** As from a file manager. */
    drop: async (files: string[]) => {
      const session = await page.context().newCDPSession(page);
      const data = { items: [], files, dragOperationsMask: 1 };
      for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
        await session.send('Input.dispatchDragEvent', { type, x: 220, y: 100, data });
    },
  };
}
