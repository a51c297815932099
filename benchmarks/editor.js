// Runs inside the editor's page, so that no time is spent between the browser and Python.
(readBarcode) => {
  const stage = () => document.getElementById("stage");
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));

  const until = (condition) =>
    new Promise((resolve) => {
      const observer = new MutationObserver(() => {
        if (!condition()) return;
        observer.disconnect();
        resolve();
      });
      observer.observe(document, { subtree: true, attributes: true, childList: true });
    });

  /** From the action until that frame's barcode has been read back from the canvas. */
  async function timeTo(frame, action) {
    const [started, shown] = [performance.now(), until(() => stage().dataset.frame === String(frame))];
    action();
    await shown;
    if (readBarcode().some((number) => number !== frame)) throw new Error(`Frame ${frame} shows ${readBarcode()}`);
    return performance.now() - started;
  }

  const seek = (frame) => timeTo(frame, () => (location.hash = `#frame=${frame}`));

  async function steps(keys, everyMs) {
    const times = [];
    for (const key of keys) {
      await pause(everyMs - (times.at(-1) ?? 0));
      times.push(await timeTo(Number(stage().dataset.frame) + (key === "f" ? 1 : -1), () => press(key)));
    }
    return times;
  }

  /** When each frame was first on screen at a repaint. */
  async function play(frames) {
    const seen = new Map();
    const last = Number(stage().dataset.frame) + frames;
    press(" ");
    for (let frame = 0; frame < last; frame = Number(stage().dataset.frame)) {
      await new Promise(requestAnimationFrame);
      if (!seen.has(stage().dataset.frame)) seen.set(stage().dataset.frame, performance.now());
    }
    press(" ");
    return [...seen.values()];
  }

  async function fill() {
    const assisted = () => document.querySelector("[data-kind=assisted] b").textContent;
    const [started, before] = [performance.now(), assisted()];
    press("k");
    await until(() => assisted() !== before);
    return performance.now() - started;
  }

  const opened = until(() => stage()?.dataset.frame).then(() => performance.now());
  window.timed = { opened, seek, steps, play, fill };
}
