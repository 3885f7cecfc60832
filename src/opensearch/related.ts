import { type Plan, predicateOf, readResolved, windowOf } from '../query/plan.js';
import type { RelatedTerm, Term } from '../query/term.js';
import type { RemoteBackend } from '../remote/remote-backend.js';
import { show } from '../schema/errors.js';
import type { Fields } from '../schema/fields.js';
import { checkLimit, LIMITS } from '../schema/limits.js';

/* OpenSearch has no joins, so `related` fetches the keys of its target and asks for any of them. */

async function listed(fields: Fields, { column, target }: RelatedTerm): Promise<Term> {
  const backend = target.backend as RemoteBackend;
  backend.checkOpen();
  const limit = { value: Math.min(windowOf(target, readResolved).limit, LIMITS.listValues + 1) };
  const block = await backend.driver.rows({ ...target, limit, select: [backend.fields.key!.name] });
  checkLimit('listValues', block.size, `keys behind related(${show(column)}) on OpenSearch`);
  const field = fields.get(column);
  // Keys of a category may be of any type, and OpenSearch would convert or refuse those that the field cannot hold.
  const type = field.isNumeric ? 'number' : field.family === 'boolean' ? 'boolean' : undefined;
  const keys = block.map((index) => block.keyCell(index));
  return { op: 'in', column, values: type ? keys.filter((key) => typeof key === type) : keys };
}

/**
 * A resolved plan with a list of keys for each `related`. The look-ups take their turns on their tables at the call.
 * So call it before taking one's own turn, or two tables that are related both ways could wait for each other.
 */
export function withKeys(plan: Plan): Promise<Plan> {
  const replace = async (term: Term): Promise<Term> => {
    if (term.op === 'related') return listed(plan.backend.fields, term);
    return 'of' in term ? { ...term, of: await Promise.all(term.of.map(replace)) } : term;
  };
  const keyed = replace(predicateOf(plan)).then((term) => ({ ...plan, terms: [term] }));
  // Its failure is raised when the caller's turn comes, and must not count as unhandled until then.
  keyed.catch(() => {});
  return keyed;
}
