/** Every animation goes through here, so that a backlog can be hurried or skipped as one. */

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {Set<Animation>} */
const running = new Set();
let speed = 1;

export const isStill = () => speed === Infinity || reduced.matches || document.hidden;
export const isSkipping = () => speed === Infinity;

/** @param {number} rate 1 is normal, and Infinity skips to the end. */
export function setSpeed(rate) {
  speed = rate;
  for (const animation of running) {
    if (rate === Infinity) animation.finish();
    else animation.playbackRate = rate;
  }
}

/**
 * The caller sets the final state itself: an animation only shows the way there.
 * @param {Element} element
 * @param {Keyframe[]} keyframes
 * @param {number} duration
 * @param {KeyframeAnimationOptions} [options]
 */
export async function animate(element, keyframes, duration, options = {}) {
  if (isStill()) return;
  const animation = element.animate(keyframes, { duration, fill: "backwards", ...options });
  animation.playbackRate = speed;
  running.add(animation);
  await animation.finished.catch(() => {});
  running.delete(animation);
}

/** @param {number} duration */
export const pause = (duration) => animate(document.head, [], duration);

// A hidden tab draws no frames, so whatever is running would never end.
document.addEventListener("visibilitychange", () => {
  if (document.hidden) for (const animation of running) animation.finish();
});
