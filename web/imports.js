// Linked into every program by Emscripten. A worker's call arrives here on the page's thread, for runtime/bridge.js.
addToLibrary({
  talus_call_page__proxy: "async",
  talus_call_page__sig: "vppppp",
  /** @type {import("./site/runtime/bridge.js").Bridge["onCall"]} */
  talus_call_page: (call, request, requestSize, bytes, size) => Module.onCall(call, request, requestSize, bytes, size),
});
