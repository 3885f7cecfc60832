import { marked } from 'marked';

export interface Example {
  readonly language: string;
  readonly code: string;
  /** False for a block marked `no-run`, which needs a page, a server or a file. */
  readonly runs: boolean;
}

/** The JavaScript and TypeScript blocks of a page. */
export function examplesOf(markdown: string): Example[] {
  const examples: Example[] = [];
  void marked.walkTokens(marked.lexer(markdown), (token) => {
    if (token.type !== 'code') return;
    const [language, flag] = (token.lang ?? '').split(/\s+/);
    if (!['js', 'ts', 'jsx', 'tsx'].includes(language)) return;
    examples.push({ language, code: token.text, runs: flag !== 'no-run' && !language.endsWith('x') });
  });
  return examples;
}

/** What the `// →` comments say that the code prints. */
export function announcedBy(code: string): string {
  return Array.from(code.matchAll(/\/\/ →(.*)/g), ([, line]) => line).join('\n');
}

/** Makes output comparable however it is wrapped and spaced. */
export function squeezed(output: string): string {
  return output.replace(/\s+/g, '');
}

/** Turns `import` statements into declarations whose value is a call of `load`, such as `require`. */
export function withoutImports(code: string, load: string): string {
  return code.replace(/^import\s+([^'"]+?)\s+from\s+(['"].+?['"]);/gm, (_, names: string, from: string) => {
    const pattern = names.startsWith('*')
      ? names.replace(/^\* as /, '')
      : names.replace(/^([\w$]+)(?:,\s*\{([^}]*)\})?$/, '{ default: $1, $2 }').replaceAll(' as ', ': ');
    return `const ${pattern} = ${load}(${from});`;
  });
}
