// What a browser must offer before a program can start.
import { findAdapter } from "./gpu.js";

const reloadMark = "talus reloaded for isolation";

/** Throws a plain explanation if this browser cannot draw. */
export async function requireWebGpu() {
  if (!isSecureContext)
    throw new Error("Browsers offer WebGPU and threads only to pages that come over HTTPS or from localhost.");
  if (!navigator.gpu)
    throw new Error("This browser has no WebGPU, which Talus draws with. Try a current Chrome or Edge.");
  if (!(await findAdapter()))
    throw new Error(
      "This browser's WebGPU has found no graphics card that it can use. " +
        "Turn on hardware acceleration in its settings, or try another browser.",
    );
}

/** Installs isolation.js, where the host sends no isolation headers itself. */
export async function prepareIsolation() {
  if (crossOriginIsolated || !navigator.serviceWorker) return;
  await navigator.serviceWorker.register(new URL("../isolation.js", import.meta.url));
  await navigator.serviceWorker.ready;
}

/** Threads share memory only in an isolated page. If this one is not, it reloads once and never returns. */
export async function requireIsolation() {
  const hasTried = sessionStorage.getItem(reloadMark);
  sessionStorage.removeItem(reloadMark);
  if (crossOriginIsolated) return;
  if (hasTried || !navigator.serviceWorker)
    throw new Error(
      "Talus runs on several threads, which needs a service worker here, and this browser allows none. " +
        "Try a window that is not private, with this page in a tab of its own.",
    );
  await prepareIsolation();
  sessionStorage.setItem(reloadMark, "yes");
  location.reload();
  await new Promise(() => {});
}
