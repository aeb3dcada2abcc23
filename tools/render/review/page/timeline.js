// The moments and the tracks along the length of the clip. The wheel zooms it.

// In pixels.
const AXIS_HEIGHT = 18;
const MOMENT_HEIGHT = 14;
const LANE_HEIGHT = 12;
const LEAST_BAR = 3;
const LEAST_TICK_GAP = 90;
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 14400].map((seconds) => seconds * SECOND);

/** @typedef {{from: number, to: number, top: number, height: number, track?: Track}} Bar */

/** @type {(file: Footage, height: number) => Bar[]} Each track takes the first lane that is free. */
const layOutBars = (file, height) => {
  /** @type {number[]} */
  const ends = [];
  const placed = file.tracks.map((track) => ({ track, span: getSpan(track) }))
    .sort((a, b) => a.span[0] - b.span[0])
    .map(({ track, span: [from, to] }) => {
      const free = ends.findIndex((end) => end < from), lane = free < 0 ? ends.length : free;

      ends[lane] = to;
      return { from, to, track, lane };
    });
  const first = AXIS_HEIGHT + MOMENT_HEIGHT + 3, pitch = Math.min(LANE_HEIGHT, (height - first) / ends.length);

  return [
    ...file.moments.map(([, from, to]) => ({ from, to, top: AXIS_HEIGHT, height: MOMENT_HEIGHT })),
    ...placed.map((bar) => ({ ...bar, top: first + bar.lane * pitch, height: 0.8 * pitch })),
  ];
};

/** @type {(view: View, canvas: HTMLCanvasElement, playhead: HTMLElement) => void} */
const showTimeline = (view, canvas, playhead) => {
  const { times } = view.file, begin = times[0], whole = times[times.length - 1] - begin;
  let left = begin, length = whole;
  /** @type {Bar[]} */
  let bars = [];

  /** @type {(time: number) => number} */
  const toX = (time) => (time - left) / length * canvas.clientWidth;
  /** @type {(x: number) => number} */
  const toTime = (x) => left + x / canvas.clientWidth * length;
  /** @type {(name: string) => string} */
  const getColour = (name) => getComputedStyle(canvas).getPropertyValue(`--${name}`);

  const draw = () => {
    const context = beginDrawing(canvas), scale = canvas.clientWidth / length;
    const [hidden, visible, doubt, ink] = ["hidden", "visible", "doubt", "ink"].map(getColour);
    const tick = TICKS.find((step) => step * scale >= LEAST_TICK_GAP) || whole;

    context.fillStyle = getColour("faint");
    for (let time = Math.ceil(left / tick) * tick; time < left + length; time += tick) {
      context.fillRect(toX(time), 2, 1, AXIS_HEIGHT - 5);
      context.fillText(formatTime(time).replace(".00", ""), toX(time) + 4, 13);
    }
    bars = layOutBars(view.file, canvas.clientHeight);
    for (const { from, to, top, height, track } of bars) {
      context.fillStyle = !track ? doubt : track === view.chosen ? ink : track.isVisible ? visible : hidden;
      context.fillRect((from - left) * scale, top, Math.max((to - from) * scale - 1, LEAST_BAR), height);
    }
    playhead.style.left = `${toX(view.time)}px`;
  };

  /** @type {(time: number) => void} */
  const scrollTo = (time) => {
    left = Math.min(Math.max(time, begin), begin + whole - length);
    draw();
  };

  canvas.onpointerdown = ({ offsetX: x, offsetY: y }) => {
    const bar = bars.find(({ from, to, top, height }) =>
      y >= top - 1 && y <= top + height + 1 && x >= toX(from) - LEAST_BAR && x <= toX(to) + LEAST_BAR);

    view.goTo(!bar ? toTime(x) : bar.track ? Math.min(Math.max(toTime(x), bar.from), bar.to) : bar.from);
    if (bar && bar.track) choose(view, bar.track);
  };
  canvas.onpointermove = (event) => {
    if (event.buttons) view.goTo(toTime(event.offsetX));
  };
  canvas.onwheel = (event) => {
    const time = toTime(event.offsetX);

    event.preventDefault();
    length = Math.min(Math.max(length * Math.exp(event.deltaY / 300), SECOND), whole);
    scrollTo(time - (event.offsetX - event.deltaX) / canvas.clientWidth * length);
  };

  view.events.addEventListener("frame", () => {
    if (view.time < left || view.time > left + length) scrollTo(view.time - length / 4);
    playhead.style.left = `${toX(view.time)}px`;
  });
  new ResizeObserver(draw).observe(canvas);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
  for (const name of ["choice", "change"]) view.events.addEventListener(name, draw);
};
