// Keeps the screen on. Plain HTTP has no wake lock, but Chromium also stays awake while a media
// stream plays on screen, however small. WebKit does so only if it has a sound track, unmuted.

import { h } from "./dom.js";
import { isMuted, silentTrack } from "./sound.js";

const FRAME_MS = 10_000;

let wanted = false;
let lock = null;
let video = null;

function tinyVideo() {
  const canvas = h("canvas", { width: 2, height: 2 });
  const paint = () => canvas.getContext("2d").fillRect(0, 0, 2, 2);
  const node = h("video", { class: "awake", playsinline: true, "aria-hidden": true });
  node.muted = true;
  paint();
  node.srcObject = canvas.captureStream();
  // A stream has a frame only when its canvas is painted.
  node.addEventListener("play", paint);
  setInterval(paint, FRAME_MS);
  return document.body.appendChild(node);
}

/** It can interrupt the player's own music, so the Mute button turns it off. */
function addSilence() {
  const stream = video.srcObject;
  const track = !stream.getAudioTracks().length && !isMuted() && silentTrack();
  if (track) video.srcObject = new MediaStream([...stream.getTracks(), track]);
  video.muted = isMuted() || !video.srcObject.getAudioTracks().length;
}

async function hold() {
  if (!wanted || document.hidden) return;
  try {
    if (!("wakeLock" in navigator)) {
      video ??= tinyVideo();
      if (navigator.vendor.startsWith("Apple")) addSilence();
      await video.play();
    } else if (!lock) {
      lock = navigator.wakeLock.request("screen");
      (await lock).addEventListener("release", () => {
        lock = null;
      });
    }
  } catch {
    // A phone that is saving power refuses, or waits for a tap. The next tap asks again.
    lock = null;
  }
}

export function keepAwake(on = true) {
  if (on === wanted) return;
  wanted = on;
  if (on) return void hold();
  video?.pause();
  lock?.then((held) => held.release()).catch(() => {});
}

document.addEventListener("visibilitychange", hold);
addEventListener("click", hold);
