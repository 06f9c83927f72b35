// Plays videos in elements that are never shown. The renderer copies their frames.

import { addressOf } from "./downloads.js";
import { filmAt } from "./files.js";

/** Milliseconds for which the game's clock may stand still before a video does. */
const STILLNESS = 120;

const films = new Set();
let volume = 1;

export function setVolume(newVolume) {
  if (newVolume === volume) return;
  volume = newVolume;
  for (const film of films) film.element.volume = volume;
}

export function pauseFilms() {
  for (const film of films) film.element.pause();
}

export const isFilmLate = () => [...films].some((film) => film.isLate);

/** For a playtest's picture: resolves once each video shows the frame of its clock. */
export const seekFilms = () => Promise.all([...films].map((film) => film.seek()));

export class Film {
  /**
   * A patient one is a playtest's. It keeps the game's time and not its own, and is fetched only if
   * it is to be seen.
   */
  constructor(path, wantsSound, isPatient) {
    this.about = filmAt(path.replace("/game/", ""));
    if (!this.about) throw new Error("this video cannot be played; encode it again");
    Object.assign(this, { isPatient, clock: 0, advancedAt: -Infinity, isNew: false });
    this.element = document.createElement("video");
    Object.assign(this.element, { muted: !wantsSound, volume, playsInline: true, preload: "auto" });
    this.element.onloadeddata = this.element.onseeked = () => (this.isNew = true);
    this.element.onerror = () => this.fetchWhole();
    if (!isPatient) this.element.src = addressOf(this.about.address);
    films.add(this);
  }

  /**
   * A stream that breaks looks the same as a video that cannot be decoded. Fetched whole, it is
   * retried like any file, and then goes on from where it was.
   */
  async fetchWhole() {
    if (this.isWhole) {
      this.failure = `this browser cannot play this video (${this.element.error?.message})`;
      return;
    }
    this.isWhole = true;
    const bytes = await this.about.fetchWhole();
    if (!films.has(this)) return;
    this.element.src = URL.createObjectURL(new Blob([bytes], { type: "video/webm" }));
    this.element.currentTime = this.clock;
  }

  /** Returns whether another frame is now shown. */
  advance(seconds) {
    if (this.failure) throw new Error(this.failure);
    const { element } = this;
    if (this.isPatient) {
      this.clock += seconds;
    } else if (seconds > 0) {
      this.advancedAt = performance.now();
      if (element.paused && !element.ended && !element.error) this.play();
    } else if (performance.now() - this.advancedAt > STILLNESS) {
      element.pause();
    }
    if (!this.isPatient && this.picture && element.currentTime !== this.clock) {
      this.clock = element.currentTime;
      this.isNew = true;
    }
    const isNew = this.isNew && Boolean(this.picture);
    this.isNew &&= !isNew;
    return isNew;
  }

  play() {
    this.element.play().catch((error) => {
      // Where sound is refused, the picture still plays.
      if (error.name === "NotAllowedError") this.element.muted = true;
    });
  }

  async seek() {
    if (!this.isWhole) await this.fetchWhole();
    const until = async (isDone) => {
      while (!isDone() && !this.failure) await new Promise((resolve) => setTimeout(resolve, 10));
    };
    await until(() => this.picture);
    // The file has rounded the time of each frame to a millisecond.
    this.element.currentTime = this.clock + 0.002;
    await until(() => this.picture);
    this.isNew = true;
  }

  get picture() {
    const { element } = this;
    return element.readyState >= element.HAVE_CURRENT_DATA && !element.seeking && !element.error ? element : undefined;
  }

  get isLate() {
    const isWanted = !this.isPatient && performance.now() - this.advancedAt < 1000 && !this.isOver;
    return isWanted && (Boolean(this.element.error) || this.element.readyState < this.element.HAVE_FUTURE_DATA);
  }

  get isOver() {
    return this.isPatient ? this.clock >= this.about.seconds : this.element.ended;
  }

  get seconds() {
    return this.clock;
  }

  get width() {
    return this.about.width;
  }

  get height() {
    return this.about.height;
  }

  close() {
    films.delete(this);
    URL.revokeObjectURL(this.element.src);
    this.element.onerror = null;
    this.element.removeAttribute("src");
    this.element.load();
  }
}
