// A static server on loopback, for `./dev web` and the tests. Usage: node serve.js FOLDER [PORT]
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** @type {Record<string, string>} */
const types = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".jpg": "image/jpeg",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};
const isolation = { "Cross-Origin-Opener-Policy": "same-origin", "Cross-Origin-Embedder-Policy": "require-corp" };

/**
 * @param {string} folder
 * @param {{ port?: number, base?: string, isolated?: boolean }} options Port 0 is any that is free.
 * @returns {Promise<{ url: string, close: () => void }>}
 */
export function serve(folder, { port = 0, base = "/", isolated = true } = {}) {
  const server = createServer(async (request, response) => {
    try {
      const wanted = path.posix.normalize(decodeURIComponent((request.url ?? "").split("?")[0]));
      if (!wanted.startsWith(base)) throw new Error("it is outside the site");
      const file = path.join(folder, wanted.slice(base.length) || "index.html");
      const contents = await readFile(file);
      const type = types[path.extname(file)] ?? "application/octet-stream";
      response.writeHead(200, { "Content-Type": type, "Cache-Control": "no-cache", ...(isolated && isolation) });
      response.end(contents);
    } catch {
      response.writeHead(404).end("Not found");
    }
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({ url: `http://127.0.0.1:${port}${base}`, close: () => server.close().closeAllConnections() });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, port] = process.argv.slice(2);
  try {
    console.log((await serve(folder, { port: Number(port) })).url);
  } catch (error) {
    console.error(`cannot serve on port ${port}: ${/** @type {Error} */ (error).message}`);
    process.exitCode = 1;
  }
}
