// The game's end of the worker that searches for hints.

export class HintWorker {
  constructor() {
    this.lines = [];
    this.worker = new Worker(new URL("hint-worker.js", import.meta.url), { type: "module" });
    this.worker.onmessage = ({ data }) => this.lines.push(data);
    this.worker.onerror = () => (this.hasFailed = true);
    this.worker.postMessage(footlight.settings);
  }

  send(line) {
    this.worker.postMessage(line);
  }

  receive() {
    if (this.hasFailed) throw new Error("the search for hints has failed");
    return this.lines.shift();
  }

  stop() {
    this.worker.terminate();
  }
}
