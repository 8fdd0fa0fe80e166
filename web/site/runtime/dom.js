const maxFileMegabytes = 256;

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/**
 * Hands over each file that is dropped on the page or chosen with #choose. What goes wrong is shown in #notice.
 * @param {(file: File) => Promise<void>} take
 */
export function takeFiles(take) {
  const input = element("choose", HTMLInputElement);
  const notice = element("notice", HTMLElement);
  /** @param {File | undefined} file */
  const offer = async (file) => {
    if (!file) return;
    notice.textContent = "";
    try {
      if (file.size > maxFileMegabytes * 2 ** 20) throw new Error(`it is over the limit of ${maxFileMegabytes} MB`);
      await take(file);
    } catch (error) {
      notice.textContent = `Cannot open ${file.name}: ${error instanceof Error ? error.message : error}`;
    }
  };
  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    offer(event.dataTransfer?.files[0]);
  });
  input.addEventListener("change", () => {
    offer(input.files?.[0]);
    input.value = "";
  });
}
