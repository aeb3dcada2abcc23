// Plays a clip, and steps through its frames.

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {(selector: string) => void} */
const clickInChosen = (selector) =>
  document.querySelectorAll(`.chosen ${selector}`).forEach((control) => /** @type {HTMLElement} */ (control).click());

/** @type {(view: View) => HTMLVideoElement} Also gives `view` its goTo(). */
const makePlayer = (view) => {
  const { file } = view, video = make("video", { preload: "auto", src: file.link });
  const starts = file.times.slice(0, -1), result = /** @type {HTMLInputElement} */ (byId("result"));
  let frame = 0, isBehind = false;

  const getOffset = () => file.isCopy || result.checked ? file.start : 0;

  /** @type {(index: number) => void} */
  const setFrame = (index) => {
    frame = Math.min(Math.max(index, 0), starts.length - 1);
    view.time = starts[frame];
    byId("clock").textContent = `${formatTime(view.time)}, frame ${frame + 1} of ${starts.length}`;
    announce(view, "frame");
  };

  // Chromium can hang if one seek interrupts another, so a new one waits for the last to end.
  const catchUp = () => {
    if (!isBehind || video.seeking) return;
    isBehind = false;
    // A browser rounds times in its own way, so the middle of a frame is the sure place to ask for.
    video.currentTime = ((file.times[frame] + file.times[frame + 1]) / 2 - getOffset()) / SECOND;
  };

  /** @type {(index: number) => void} */
  const seek = (index) => {
    video.pause();
    setFrame(index);
    isBehind = true;
    catchUp();
  };

  /** @type {(seconds: number) => void} */
  const keepUp = (seconds) => {
    const time = (seconds + 0.001) * SECOND + getOffset();

    if (!video.paused) setFrame(findLast(starts, time, Number));
    if (!video.paused && time >= file.times[starts.length]) video.pause();
  };

  // Only this callback says which frame is on the screen. Older browsers lack it.
  const watch = () => {
    const request = Reflect.get(video, "requestVideoFrameCallback") || ((/** @type {() => void} */ next) => requestAnimationFrame(next));

    request.call(video, (/** @type {number} */ _, /** @type {{mediaTime: number} | undefined} */ shown) => {
      keepUp(shown ? shown.mediaTime : video.currentTime);
      watch();
    });
  };

  const toggle = () => {
    if (!video.paused) return seek(frame);
    if (frame === starts.length - 1) seek(0);
    video.play().catch(() => video.pause());
  };

  /** @type {(direction: number, isFar: boolean) => void} */
  const step = (direction, isFar) => isFar ? view.goTo(view.time + direction * SECOND) : seek(frame + direction);

  /** @type {(direction: number) => void} */
  const visitMoment = (direction) => {
    const times = file.moments.map((moment) => moment[1]).filter((time) => direction * (time - view.time) > 0);

    if (times.length > 0) view.goTo(times[direction > 0 ? 0 : times.length - 1]);
  };

  view.goTo = (time) => seek(findLast(starts, time, Number));
  video.onplay = video.onpause = () => {
    byId("play").textContent = video.paused ? "Play" : "Pause";
  };
  video.onseeked = catchUp;
  video.onloadedmetadata = () => seek(frame);
  video.onloadstart = video.onerror = () => {
    byId("trouble").hidden = !video.error;
    byId("trouble").textContent = `The browser cannot play ${decodeURIComponent(video.getAttribute("src") || "").replace(/\?\d+$/, "")}. ` +
      "It has been moved, or this browser lacks its codec: watch it in a video player.";
  };
  result.onchange = () => {
    // The result may have been rendered again, and the browser must not show it from its cache.
    video.src = result.checked ? `${file.resultLink}?${Date.now()}` : file.link;
    video.style.zIndex = result.checked ? "1" : "";
  };
  byId("play").onclick = toggle;
  byId("back").onclick = (event) => step(-1, event.shiftKey);
  byId("forward").onclick = (event) => step(1, event.shiftKey);
  byId("next-moment").onclick = () => visitMoment(1);
  byId("next-moment").hidden = file.moments.length === 0;
  // Space works the control that has the focus, so the mouse must not leave it there.
  document.onpointerup = () => setTimeout(() => {
    if (document.activeElement instanceof HTMLElement && document.activeElement !== byId("downloads")) document.activeElement.blur();
  });
  document.onkeydown = (event) => {
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": toggle,
      arrowleft: () => step(-1, event.shiftKey),
      arrowright: () => step(1, event.shiftKey),
      home: () => seek(0),
      end: () => seek(starts.length),
      n: () => visitMoment(1),
      p: () => visitMoment(-1),
      v: () => clickInChosen("[name=visible]"),
      delete: () => clickInChosen(".remove"),
    };
    const action = actions[event.key.toLowerCase()];

    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("downloads")) return;
    if (event.key === " " && (event.target instanceof HTMLInputElement || event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    action();
  };
  setFrame(0);
  watch();
  return video;
};
