/** One attempt at an audio connection with one other player. It is never mended: a failed one is replaced. */

const CONNECT_MS = 12_000;
const BREAK_MS = 4000;

export const token = () => crypto.getRandomValues(new Uint32Array(1))[0].toString(36);

export class Peer {
  madeAt = performance.now();
  /** Whether the other side has been heard from in this attempt. */
  isAnswered = false;
  hasConnected = false;
  audio = new Audio();
  #changedAt = performance.now();
  /** @type {Promise<unknown>} A description must be in place before the candidates that follow it. */
  #steps = Promise.resolve();
  #isBroken = false;
  #heard = { energy: 0, seconds: 0 };
  #signal;
  #track;

  /**
   * @param {{call: string, link: string}} names Of the other's stay in the call, and of this attempt.
   * @param {RTCConfiguration} settings
   * @param {MediaStreamTrack | null} track
   * @param {(kind: string, body: string) => void} signal
   * @param {() => void} onChange
   */
  constructor({ call, link }, settings, track, signal, onChange) {
    this.call = call;
    this.link = link;
    this.#track = track;
    this.#signal = signal;
    this.connection = new RTCPeerConnection(settings);
    this.connection.onicecandidate = ({ candidate }) =>
      candidate?.candidate && signal("candidate", candidate.candidate);
    this.connection.ontrack = ({ track }) => {
      this.audio.srcObject = new MediaStream([track]);
      onChange();
    };
    this.connection.oniceconnectionstatechange = () => {
      this.#changedAt = performance.now();
      this.hasConnected ||= this.isConnected;
      onChange();
    };
    document.body.append(this.audio); // Outside `#page`, which a sitting replaces.
  }

  get isConnected() {
    return ["connected", "completed"].includes(this.connection.iceConnectionState);
  }

  get hasFailed() {
    if (this.#isBroken || this.connection.iceConnectionState === "failed") return true;
    const [since, patience] = this.hasConnected ? [this.#changedAt, BREAK_MS] : [this.madeAt, CONNECT_MS];
    return !this.isConnected && performance.now() - since > patience;
  }

  /** How loud the other player has been since this was last asked. A glance at one packet would miss a short word. */
  async level() {
    const report = await this.connection.getStats().catch(() => null);
    const before = this.#heard;
    report?.forEach(({ type, totalAudioEnergy: energy = 0, totalSamplesDuration: seconds = 0 }) => {
      if (type === "inbound-rtp") this.#heard = { energy, seconds };
    });
    return Math.sqrt((this.#heard.energy - before.energy) / (this.#heard.seconds - before.seconds)) || 0;
  }

  offer() {
    this.#then(() => {
      this.connection.addTransceiver("audio");
      return this.#describe("offer");
    });
  }

  /**
   * @param {"offer" | "answer" | "candidate"} kind
   * @param {string} body
   */
  take(kind, body) {
    this.isAnswered = true;
    this.#then(async () => {
      // One candidate that this browser cannot read does not spoil the others.
      if (kind === "candidate")
        return this.connection.addIceCandidate({ candidate: body, sdpMLineIndex: 0 }).catch(() => {});
      await this.connection.setRemoteDescription({ type: kind, sdp: body });
      if (kind === "offer") await this.#describe("answer");
    });
  }

  /** @param {MediaStreamTrack | null} track */
  speakWith(track) {
    this.#track = track;
    this.#then(() => this.connection.getSenders()[0]?.replaceTrack(track));
  }

  close() {
    this.connection.onicecandidate = this.connection.oniceconnectionstatechange = this.connection.ontrack = null;
    this.connection.close();
    this.audio.srcObject = null;
    this.audio.remove();
  }

  /**
   * Both ways even for a listener, so that opening the microphone later needs no new offer.
   * @param {"offer" | "answer"} kind
   */
  async #describe(kind) {
    const [transceiver] = this.connection.getTransceivers();
    transceiver.direction = "sendrecv";
    await transceiver.sender.replaceTrack(this.#track);
    await this.connection.setLocalDescription();
    this.#signal(kind, this.connection.localDescription?.sdp ?? "");
  }

  /** @param {() => unknown} step */
  #then(step) {
    this.#steps = this.#steps.then(step).catch(() => {
      this.#isBroken = true;
    });
  }
}
