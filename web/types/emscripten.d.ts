// What Emscripten gives to imports.js.
declare function addToLibrary(functions: Record<string, unknown>): void;
declare const Module: Pick<import("../site/runtime/bridge.js").Bridge, "onCall">;
