import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE = 'opensearch=3.5.0';

/** Outside the repository, as OpenSearch will not run as root and another user may not be able to read that. */
export const CACHE = process.env.SLUICE_CACHE ?? '/var/tmp/rx-sluice';

/** Installs OpenSearch and its JVM from conda-forge, unless they are there already. */
export function installOpenSearch(): { home: string; java: string } {
  const prefix = join(CACHE, 'opensearch');
  const home = join(prefix, 'libexec', 'opensearch');
  // The package lacks this folder, which OpenSearch needs. Made last, it also marks a finished install.
  const plugins = join(home, 'plugins');
  if (!existsSync(plugins)) {
    mkdirSync(CACHE, { recursive: true });
    chmodSync(CACHE, 0o755);
    const options = ['--yes', '--quiet', '--root-prefix', join(CACHE, 'mamba'), '--prefix', prefix];
    try {
      execFileSync(
        'micromamba',
        ['create', ...options, '--override-channels', '--channel', 'conda-forge', PACKAGE],
        {
          stdio: 'inherit',
        },
      );
    } catch (cause) {
      throw new Error(`Could not install ${PACKAGE} from conda-forge. Is micromamba on PATH?`, { cause });
    }
    mkdirSync(plugins);
  }
  return { home, java: join(prefix, 'lib', 'jvm') };
}
