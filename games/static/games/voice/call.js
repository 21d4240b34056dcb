/**
 * The call: the microphone, and a connection to each other player in it. Everyone announces themselves every few seconds,
 * and whoever hears of somebody to whom they have no working connection offers a new one. That one rule mends a reload,
 * a restart and a new network.
 */

import { Peer, token } from "./peer.js";

/**
 * @typedef {object} Page
 * @property {number} player
 * @property {(message: object) => boolean} send
 * @property {(player: number) => boolean} isMuted
 * @property {() => void} draw
 */
/** @typedef {"" | "insecure" | "unable" | "refused" | "missing" | "blocked" | "needs_a_tap" | "elsewhere"} Trouble */

const TICK_MS = 250;
const ANNOUNCE_MS = 10_000;
const GONE_MS = 25_000;
const OFFER_MS = 2500; // An offer with no answer by now was lost.
const SPEAKING_LEVEL = 0.02;
const RING_MS = 800; // The ring stays between words.

export class Call {
  /** Empty while out of the call. */
  id = "";
  /** @type {Map<number, Peer>} */
  peers = new Map();
  /** @type {Map<number, {call: string, muted: boolean, heardAt: number}>} */
  others = new Map();
  /** @type {Map<number, number>} */
  #spokeAt = new Map();
  /** @type {number[] | null} Whom the host has taken out. Only the host is told. */
  silenced = null;
  /** @type {Trouble} */
  trouble = "";
  /** Why the server ended it. */
  refusal = "";
  /** @type {MediaStreamTrack | null} */
  #track = null;
  /** @type {AnalyserNode | null} */
  #meter = null;
  /** @type {RTCConfiguration | null} */
  #settings = null;
  #announcedAt = 0;
  #timer = 0;
  #isAsking = false;
  /** @type {Map<number, string>} Of all who have been seated, since a rematch's room lacks those still at the result. */
  names = new Map();

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  get isSpeaker() {
    return Boolean(this.#track?.enabled);
  }

  /** @param {number} player */
  isSpeaking(player) {
    return performance.now() - (this.#spokeAt.get(player) ?? -RING_MS) < RING_MS;
  }

  /** @param {boolean} speaks */
  async join(speaks) {
    if (this.id) return;
    [this.trouble, this.refusal] = ["", ""];
    if (!isSecureContext) this.trouble = "insecure";
    else if (!("RTCPeerConnection" in window)) this.trouble = "unable";
    else {
      this.id = token();
      this.#timer = setInterval(() => this.#tick(), TICK_MS);
      this.announce();
      if (speaks) await this.setSpeaking(true);
    }
    this.page.draw();
  }

  leave() {
    if (this.id) this.page.send({ type: "voice", call: this.id, joined: false });
    [this.id, this.trouble, this.#settings] = ["", "", null];
    clearInterval(this.#timer);
    for (const player of this.others.keys()) this.#forget(player);
    this.#useTrack(null);
    this.#spokeAt.clear();
    this.page.draw();
  }

  /**
   * Muting keeps the microphone, since an iPhone would ask for it again.
   * @param {boolean} wanted
   */
  async setSpeaking(wanted) {
    if (wanted && !this.#track) await this.#openMicrophone();
    if (this.#track) this.#track.enabled = wanted;
    this.announce();
    this.page.draw();
  }

  announce() {
    if (!this.id) return;
    this.#announcedAt = performance.now();
    this.page.send({ type: "voice", call: this.id, muted: !this.isSpeaker });
  }

  /** Play whoever is not muted. A browser may refuse until the page has been tapped. */
  play() {
    for (const [player, { audio }] of this.peers) {
      audio.muted = this.page.isMuted(player);
      if (!(audio.srcObject && audio.paused)) continue;
      audio.play().then(
        () => this.#clear("needs_a_tap"),
        (error) => error.name === "NotAllowedError" && this.#report("needs_a_tap"),
      );
    }
  }

  /** @param {any} message */
  hear(message) {
    if (!this.id) return;
    if (message.type === "voice") this.#admitted(message);
    else if (message.type === "voice_peer") this.#met(message);
    else if (message.type === "signal") this.#signalled(message);
    else if (message.code === "voice_refused") {
      this.leave();
      this.refusal = message.message;
    }
    this.page.draw();
  }

  /** @param {{players: number[], silenced: number[] | null, settings: RTCConfiguration}} message */
  #admitted({ players, silenced, settings }) {
    [this.#settings, this.silenced] = [settings, silenced];
    for (const player of this.others.keys()) if (!players.includes(player)) this.#forget(player);
  }

  /** @param {{player: number, call: string, joined: boolean, muted: boolean}} message */
  #met({ player, call, joined, muted }) {
    if (player === this.page.player) {
      if (!joined || call === this.id) return;
      this.leave();
      this.trouble = "elsewhere";
    } else if (!joined) {
      if (this.others.get(player)?.call === call) this.#forget(player);
    } else if (this.#settings) {
      this.others.set(player, { call, muted, heardAt: performance.now() });
      const peer = this.peers.get(player);
      const wasLost = peer && !peer.isAnswered && performance.now() - peer.madeAt > OFFER_MS;
      if (peer?.call !== call || wasLost) this.#connect(player, call, token()).offer();
    }
  }

  /** @param {{player: number, call: string, link: string, kind: "offer" | "answer" | "candidate", body: string}} message */
  #signalled({ player, call, link, kind, body }) {
    let peer = this.peers.get(player);
    if (kind === "offer" && this.#settings) {
      // When two offers cross, the one from the lower id stands.
      const haveCrossed = peer?.call === call && !peer.isAnswered && performance.now() - peer.madeAt < OFFER_MS;
      if (haveCrossed && this.page.player < player) return;
      this.others.set(player, { call, muted: Boolean(this.others.get(player)?.muted), heardAt: performance.now() });
      peer = this.#connect(player, call, link);
    }
    if (peer?.link === link) peer.take(kind, body);
  }

  /**
   * @param {number} player
   * @param {string} call
   * @param {string} link
   */
  #connect(player, call, link) {
    this.peers.get(player)?.close();
    const signal = (/** @type {string} */ kind, /** @type {string} */ body) =>
      this.page.send({ type: "signal", to: player, link, kind, body });
    const peer = new Peer({ call, link }, this.#settings ?? {}, this.#track, signal, () => {
      if ([...this.peers.values()].every((each) => each.isConnected)) this.#clear("blocked");
      if (peer.isConnected) this.announce(); // A newcomer does not yet know who is muted.
      this.play();
      this.page.draw();
    });
    this.peers.set(player, peer);
    return peer;
  }

  /** @param {number} player */
  #forget(player) {
    this.peers.get(player)?.close();
    this.peers.delete(player);
    this.others.delete(player);
    if (!this.peers.size) this.#clear("blocked");
  }

  #tick() {
    const now = performance.now();
    this.page.draw();
    if (now - this.#announcedAt > ANNOUNCE_MS) this.announce();
    if (this.#ownLevel() > SPEAKING_LEVEL) this.#spokeAt.set(this.page.player, now);
    for (const [player, peer] of [...this.peers]) {
      peer.level().then((level) => level > SPEAKING_LEVEL && !peer.audio.muted && this.#spokeAt.set(player, now));
      if (!peer.hasFailed || now - peer.madeAt < OFFER_MS) continue;
      if (now - (this.others.get(player)?.heardAt ?? 0) > GONE_MS) this.#forget(player);
      else {
        if (peer.isAnswered && !peer.hasConnected) this.#report("blocked");
        this.#connect(player, peer.call, token()).offer();
      }
    }
  }

  #ownLevel() {
    if (!(this.#meter && this.isSpeaker)) return 0;
    const samples = new Float32Array(this.#meter.fftSize);
    this.#meter.getFloatTimeDomainData(samples);
    return Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length);
  }

  async #openMicrophone() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const { id } = this;
    try {
      const audio = { echoCancellation: true, noiseSuppression: true };
      const [track] = (await navigator.mediaDevices.getUserMedia({ audio })).getTracks();
      if (this.id !== id) return track.stop(); // The call was left while the browser was asking.
      this.#useTrack(track);
      this.#clear("refused", "missing");
      this.play();
    } catch (error) {
      this.#report(error instanceof DOMException && error.name === "NotAllowedError" ? "refused" : "missing");
    } finally {
      this.#isAsking = false;
    }
  }

  /** @param {MediaStreamTrack | null} track */
  #useTrack(track) {
    this.#track?.stop();
    /** @type {AudioContext | undefined} */ (this.#meter?.context)?.close();
    [this.#track, this.#meter] = [track, null];
    for (const peer of this.peers.values()) peer.speakWith(track);
    if (!track) return;
    const context = new AudioContext();
    this.#meter = new AnalyserNode(context, { fftSize: 16_384 }); // Longer than a tick, so no sound falls between two.
    context.createMediaStreamSource(new MediaStream([track])).connect(this.#meter);
    // As when a headset is unplugged, or the phone rings.
    track.onended = () => {
      const wasSpeaking = track.enabled;
      this.#useTrack(null);
      this.setSpeaking(wasSpeaking);
    };
  }

  /** @param {Trouble} trouble */
  #report(trouble) {
    this.trouble = trouble;
    this.page.draw();
  }

  /** @param {...Trouble} over */
  #clear(...over) {
    if (over.includes(this.trouble)) this.#report("");
  }
}
