/** Sound, made on the spot with Web Audio. iOS starts it only inside a tap, and stops it whenever the page is left. */

/** @typedef {[from: number, to: number, start: number, length: number, wave?: OscillatorType, volume?: number]} Note */

/** @type {AudioContext | undefined} */
let context;

function unlock() {
  context ??= new AudioContext();
  // During a phone call the state is "interrupted", and resuming is refused.
  if (context.state !== "running") context.resume().catch(() => {});
}
for (const type of ["touchend", "click", "keydown"]) addEventListener(type, unlock, true);

export const canSound = () => context?.state === "running";

/**
 * Each note slides from one pitch to another, in hertz. Its start and length are in seconds.
 * @param {Note[]} notes
 * @param {number} [delay] In milliseconds.
 */
export function playNotes(notes, delay = 0) {
  if (navigator.userActivation?.hasBeenActive) unlock(); // Chromium remembers a tap on the page before.
  if (!context || !canSound()) return;
  for (const [from, to, start, length, wave = "sine", volume = 0.16] of notes) {
    const at = context.currentTime + start + delay / 1000;
    const tone = new OscillatorNode(context, { type: wave });
    const gain = new GainNode(context, { gain: 0 });
    tone.frequency.setValueAtTime(from, at).exponentialRampToValueAtTime(to, at + length);
    gain.gain.setValueAtTime(0, at).linearRampToValueAtTime(volume, at + 0.005);
    gain.gain.exponentialRampToValueAtTime(0.001, at + length);
    tone.connect(gain).connect(context.destination);
    tone.start(at);
    tone.stop(at + length);
  }
}

/** @param {string} name */
function cookie(name) {
  return document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1] ?? "";
}

/** The choice is in a cookie, which follows a signed-in player. */
export function soundIsOn() {
  return cookie("sound") !== "off";
}

/** @param {boolean} on */
export function chooseSound(on) {
  const body = new URLSearchParams({ sound: on ? "on" : "off", csrfmiddlewaretoken: cookie("jackaroo_csrf") });
  // With no connection, the choice holds until the page is closed.
  fetch("/sound/", { method: "POST", body, redirect: "manual", keepalive: true }).catch(() => {});
}
