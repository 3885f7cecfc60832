export async function download(url: URL): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`Could not load ${url.pathname}: status ${response.status}. Run npm ci.`);
  return response;
}

/** Lets the browser paint and handle input between slices of a long job. */
export async function breathe(signal?: AbortSignal): Promise<void> {
  await new Promise((resume) => setTimeout(resume));
  signal?.throwIfAborted();
}
