import type { Locator, Page } from 'playwright-core';

export const control = (page: Page, label: string) => page.getByLabel(label, { exact: true });

/** Drags the mouse across a histogram, between two shares of its width. */
export async function drag(page: Page, title: string, from: number, to: number, steps = 6) {
  const area = control(page, title).locator('.overlay');
  await area.scrollIntoViewIfNeeded();
  const { x, y, width } = (await area.boundingBox())!;
  await page.mouse.move(x + from * width, y + 40);
  await page.mouse.down();
  await page.mouse.move(x + to * width, y + 40, { steps });
  await page.mouse.up();
}

/** Reaches an element with the Tab key alone. */
export async function tabTo(page: Page, target: Locator) {
  const element = (await target.elementHandle())!;
  for (let presses = 0; presses < 400; presses++) {
    const key = await element.evaluate((node) => {
      const focused = document.activeElement!;
      if (focused === node) return null;
      const isBefore = focused.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING;
      return isBefore ? 'Shift+Tab' : 'Tab';
    });
    if (!key) return;
    await page.keyboard.press(key);
  }
  throw new Error(`The Tab key never reached ${String(target)}.`);
}

export async function typeInto(page: Page, label: string, text: string) {
  await tabTo(page, control(page, label));
  await page.keyboard.press('ControlOrMeta+a');
  await (text ? page.keyboard.type(text) : page.keyboard.press('Delete'));
}

export async function pressOn(page: Page, target: Locator, key: string) {
  await tabTo(page, target);
  await page.keyboard.press(key);
}
