import { type ErrorCode, messageOf, SluiceError } from '../schema/errors.js';

/** An error as OpenSearch describes it. */
export interface ErrorReply {
  readonly type?: string;
  readonly reason?: string;
  readonly caused_by?: ErrorReply;
  readonly root_cause?: readonly ErrorReply[];
}

export const TOO_MANY_REQUESTS = 429;
export const CONFLICT = 409;

const GATEWAY_FAILURES = [502, 503, 504];

const RETRIES = 6;
const OTHER_NODES = 2;
const FIRST_PAUSE = 100;

/** Waits, twice as long each time, before a request that was turned away is sent again. False once it is time to stop. */
export async function backOff(attempt: number): Promise<boolean> {
  if (attempt >= RETRIES) return false;
  await new Promise((resolve) => setTimeout(resolve, FIRST_PAUSE * 2 ** attempt * (0.5 + Math.random() / 2)));
  return true;
}

function causesOf(reply: ErrorReply | undefined): string[] {
  if (!reply) return [];
  const own = [reply.type, reply.reason].filter(Boolean).join(': ');
  return [own, ...causesOf(reply.root_cause?.[0]), ...causesOf(reply.caused_by)];
}

/** `what` completes "OpenSearch could not …". */
export function replyError(what: string, reply: ErrorReply, cause: unknown = reply): SluiceError {
  const causes = [...new Set(causesOf(reply))].filter(Boolean).join('; ');
  const code: ErrorCode = /too_many_(buckets|clauses|nested_clauses)/.test(causes)
    ? 'LIMIT_EXCEEDED'
    : 'BACKEND_FAILED';
  const advice =
    code === 'LIMIT_EXCEEDED' ? 'Ask for less at once, or raise that limit.' : "Check the cluster's health.";
  return new SluiceError(code, `OpenSearch could not ${what} (${causes}). ${advice}`, { cause });
}

/** What the client threw, as far as it matters here. */
interface ClientError {
  readonly name?: string;
  readonly meta?: { readonly statusCode?: number; readonly body?: { readonly error?: ErrorReply | string } };
}

function wasRefused(error: unknown): boolean {
  return messageOf(error).includes('ECONNREFUSED');
}

/** Whether `send` failed with no word from the cluster, which may or may not have acted on the request. */
export function isUnanswered(error: unknown): boolean {
  const cause = (error instanceof SluiceError && error.cause) as ClientError | undefined;
  if (cause?.name === 'ConnectionError') return !wasRefused(cause);
  return cause?.name === 'TimeoutError' || GATEWAY_FAILURES.includes(cause?.meta?.statusCode ?? 0);
}

/** The body of a request's answer. The client itself tries other nodes, but does not wait out an overloaded one. */
export async function send<Body>(what: string, request: () => Promise<{ body: unknown }>): Promise<Body> {
  for (let attempt = 0; ; attempt++) {
    try {
      return (await request()).body as Body;
    } catch (error) {
      const { statusCode, body } = (error as ClientError).meta ?? {};
      if (statusCode === TOO_MANY_REQUESTS && (await backOff(attempt))) continue;
      // A request that reached no node is safe to repeat, and the client now knows to avoid that one.
      if (attempt < OTHER_NODES && wasRefused(error)) continue;
      throw replyError(
        what,
        typeof body?.error === 'object' ? body.error : { reason: messageOf(error) },
        error,
      );
    }
  }
}
