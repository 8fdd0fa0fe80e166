// Reports what changes on the gamepads, which a page can only poll.
const standardButtons = 16;
const standardAxes = 4;

/** @param {(event: string) => void} send */
export function watchGamepads(send) {
  /** @type {Map<string, number>} */
  const reported = new Map();
  let isPolling = false;

  /** @param {string} control @param {number[]} readings One from each gamepad, of which the strongest counts. */
  const report = (control, readings) => {
    const amount = readings.reduce((one, other) => (Math.abs(other) > Math.abs(one) ? other : one), 0);
    if (amount !== (reported.get(control) ?? 0)) send(`${control} ${amount}`);
    reported.set(control, amount);
  };
  const poll = () => {
    const pads = navigator.getGamepads().filter((pad) => pad?.mapping === "standard");
    for (let i = 0; i < standardButtons; ++i)
      report(
        `pad ${i}`,
        pads.map((pad) => pad?.buttons[i]?.value ?? 0),
      );
    for (let i = 0; i < standardAxes; ++i)
      report(
        `stick ${i}`,
        pads.map((pad) => pad?.axes[i] ?? 0),
      );
    isPolling = pads.length > 0;
    if (isPolling) requestAnimationFrame(poll);
  };
  addEventListener("gamepadconnected", () => {
    if (!isPolling) poll();
  });
}
