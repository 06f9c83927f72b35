// The canvas: its graphics device and its size.

import { Display } from "./engine.js";
import { UnsupportedError } from "./python.js";

export const canvas = () => document.querySelector("canvas");

/** A canvas keeps the first kind of context that it is asked for, so each try has a new one. */
export async function openDisplay() {
  for (const mayUseWebGpu of [true, false]) {
    const hadFocus = document.activeElement === canvas();
    canvas().replaceWith(canvas().cloneNode());
    if (hadFocus) canvas().focus();
    try {
      const element = canvas();
      element.addEventListener("webglcontextlost", () => (element.isLost = true));
      return await Display.open(element, mayUseWebGpu);
    } catch (error) {
      console.warn(error);
    }
  }
  throw new UnsupportedError("WebGL 2");
}

/** Its width and height in physical pixels, and how many of those make one of CSS. */
export function canvasSize() {
  const { width, height } = canvas().getBoundingClientRect();
  return [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio), devicePixelRatio];
}
