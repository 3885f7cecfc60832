type Attributes = Record<string, string | number>;

/** Makes an element. A string among the children becomes text, never markup. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

export function card(title: string, ...children: (Node | string)[]): HTMLElement {
  return h('section', { class: 'card', 'aria-label': title }, h('h2', {}, title), ...children);
}

export function labelled(label: string, control: HTMLElement): HTMLElement {
  return h('label', { class: 'field' }, h('span', {}, label), control);
}

export function searchBox(placeholder: string, value = ''): HTMLInputElement {
  return h('input', { type: 'search', placeholder, value, autocomplete: 'off', spellcheck: 'false' });
}

export function button(label: string, onClick: () => void): HTMLButtonElement {
  return Object.assign(h('button', { type: 'button' }, label), { onclick: onClick });
}

/** A drop-down of `{ label: value }`. */
export function dropDown(options: Attributes): HTMLSelectElement {
  return h('select', {}, ...Object.entries(options).map(([label, value]) => h('option', { value }, label)));
}

/** A large figure with its caption. */
export function stat(label: string): { element: HTMLElement; show(text: string): void } {
  const value = h('output', { 'aria-label': label, 'aria-live': 'off' }, '–');
  return {
    element: h('div', { class: 'stat' }, value, h('span', {}, label)),
    show: (text) => (value.textContent = text),
  };
}

/** A list that says so when it is empty. */
export function resultList(label: string, whenEmpty: string): HTMLOListElement {
  return h('ol', { class: 'results', 'aria-label': label, 'data-empty': whenEmpty, tabindex: 0 });
}
