// A service worker that adds the headers which shared memory needs, for hosts that cannot. It caches nothing.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

/** @param {Request} request */
async function isolated(request) {
  const response = await fetch(request);
  // A redirect, which cannot be read.
  if (response.status === 0) return response;
  const headers = new Headers(response.headers);
  headers.set("Cross-Origin-Opener-Policy", "same-origin");
  headers.set("Cross-Origin-Embedder-Policy", "require-corp");
  return new Response(response.body, { status: response.status, statusText: response.statusText, headers });
}

worker.addEventListener("fetch", (event) => {
  // Only documents and workers need them.
  if (["document", "worker"].includes(event.request.destination)) event.respondWith(isolated(event.request));
});
