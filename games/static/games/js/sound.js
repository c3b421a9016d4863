// Every sound is synthesised, so there is nothing to download.

import { preference } from "./prefs.js";

const melody = (wave, step, ...pitches) =>
  pitches.map((pitch, index) => [wave, pitch, pitch, index * step, step * 1.8]);

// A note is [wave, first pitch, last pitch, start, length], in hertz and seconds.
const SOUNDS = {
  turn: melody("sine", 0.11, 659, 988),
  tap: [["triangle", 420, 300, 0, 0.06]],
  tick: [["square", 900, 900, 0, 0.03]],
  pop: [["sine", 350, 900, 0, 0.1]],
  roll: [0, 0.07, 0.16, 0.22, 0.33, 0.46].map((at) => ["noise", 2600 - at * 2500, 900, at, 0.05]),
  card: [["noise", 1200, 5000, 0, 0.14]],
  good: melody("triangle", 0.08, 523, 659, 784),
  bad: [...melody("sawtooth", 0.2, 233, 220), ["sawtooth", 208, 150, 0.4, 0.55]],
  bang: [
    ["noise", 1500, 90, 0, 0.35],
    ["sine", 140, 40, 0, 0.25],
  ],
  groan: [
    ["sawtooth", 95, 130, 0, 0.4],
    ["sawtooth", 130, 70, 0.25, 0.7],
  ],
  win: melody("triangle", 0.13, 523, 659, 784, 1047, 784, 1047, 1319),
};

let audio = null;

// Browsers allow sound only after a tap or a key.
for (const gesture of ["click", "keydown"]) {
  addEventListener(
    gesture,
    () => {
      if (!globalThis.AudioContext) return;
      audio ??= new AudioContext();
      if (audio.state !== "running") audio.resume().catch(() => {});
    },
    { capture: true },
  );
}

export const isMuted = () => preference("muted", false);

/** A sound track with nothing on it. There is none before the first tap. */
export const silentTrack = () => audio?.createMediaStreamDestination().stream.getAudioTracks()[0];

function hiss(length) {
  const buffer = audio.createBuffer(1, Math.ceil(audio.sampleRate * length), audio.sampleRate);
  const samples = buffer.getChannelData(0);
  for (let index = 0; index < samples.length; index++) samples[index] = Math.random() * 4 - 2;
  return new AudioBufferSourceNode(audio, { buffer });
}

export function play(name) {
  if (isMuted() || audio?.state !== "running") return;
  for (const [wave, from, to, offset, length] of SOUNDS[name] ?? []) {
    const start = audio.currentTime + offset;
    const noisy = wave === "noise";
    const source = noisy ? hiss(length) : new OscillatorNode(audio, { type: wave });
    const pitched = noisy
      ? source.connect(new BiquadFilterNode(audio, { type: "bandpass" }))
      : source;
    pitched.frequency.setValueAtTime(from, start);
    pitched.frequency.exponentialRampToValueAtTime(to, start + length);
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(wave === "sawtooth" || wave === "square" ? 0.09 : 0.25, start);
    volume.gain.exponentialRampToValueAtTime(0.002, start + length);
    pitched.connect(volume).connect(audio.destination);
    source.start(start);
    source.stop(start + length);
  }
}

export function vibrate(pattern) {
  if (!isMuted() && audio) navigator.vibrate?.(pattern);
}
