// A picture with the boxes drawn over it, on which a drag adds one.

/**
 * What the parts of the page share about one file.
 * @typedef {object} View
 * @property {Footage} file
 * @property {number} time The start of the frame that shows.
 * @property {Track | undefined} chosen
 * @property {(time: number) => void} goTo
 * @property {EventTarget} events Tells of a new "frame", a "choice" of track, and a "change" of the tracks.
 */

// These lie on the picture, so they do not follow the page's light or dark colours.
const HIDDEN_COLOUR = "#6ea8ff";
const VISIBLE_COLOUR = "#4ade80";
const DOUBT_COLOUR = "#fbbf24";
// In pixels of the screen. A shorter drag is a click.
const LEAST_DRAG = 6;
const USUAL_SPAN = 2 * SECOND;

/**
 * Text among the children stays text.
 * @type {<K extends keyof HTMLElementTagNameMap>(tag: K, properties?: Partial<HTMLElementTagNameMap[K]>,
 *   ...children: (Node | string)[]) => HTMLElementTagNameMap[K]}
 */
const make = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};

/** @type {(view: View, name: string) => void} */
const announce = (view, name) => void view.events.dispatchEvent(new Event(name));

/** @type {(view: View, track: Track | undefined) => void} */
const choose = (view, track) => {
  view.chosen = track;
  announce(view, "choice");
};

/** @type {(canvas: HTMLCanvasElement) => CanvasRenderingContext2D} Clears it, to draw in CSS pixels. */
const beginDrawing = (canvas) => {
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));

  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "12px system-ui, sans-serif";
  return context;
};

/** @type {(context: CanvasRenderingContext2D, box: Box, colour: string, title: string, isChosen: boolean) => void} */
const drawBox = (context, [x, y, width, height], colour, title, isChosen) => {
  const left = Math.max(x, 0), top = Math.max(y - 16, 0);

  context.setLineDash(colour === DOUBT_COLOUR ? [4, 3] : []);
  context.lineWidth = isChosen ? 4 : 2;
  context.strokeStyle = context.fillStyle = colour;
  context.strokeRect(x, y, width, height);
  context.fillRect(left - 1, top, context.measureText(title).width + 8, 16);
  context.fillStyle = "#000";
  context.fillText(title, left + 3, top + 12);
};

/** @type {(view: View, box: Box) => void} */
const addTrack = (view, box) => {
  const times = view.file.times.slice(0, -1);
  const last = times[findLast(times, view.time + USUAL_SPAN, Number)];
  const track = { label: "added", rows: [[view.time, ...box], [last, ...box]], thumbnails: [], isAdded: true, drawnAt: view.time };

  view.file.tracks.push(track);
  announce(view, "change");
  choose(view, track);
};

/** @type {(view: View, picture: HTMLElement) => HTMLElement} */
const makeStage = (view, picture) => {
  const { file } = view, canvas = make("canvas"), stage = make("div", { className: "stage" }, picture, canvas);
  /** @type {{from: number[], box: Box} | undefined} */
  let drag;

  /** @type {(box: Box) => Box} */
  const toScreen = (box) => box.map((length) => length * canvas.clientWidth / file.width / PIXEL);

  const draw = () => {
    const context = beginDrawing(canvas);

    for (const [kind, from, to, ...box] of file.moments) {
      if (from <= view.time && view.time < Math.min(to, from + SECOND / 10) && MOMENTS[kind].tag)
        drawBox(context, toScreen(box), DOUBT_COLOUR, MOMENTS[kind].tag, false);
    }
    file.tracks.forEach((track, i) => {
      const box = getBox(track, view.time);
      if (box) {
        drawBox(context, toScreen(box), track.isVisible ? VISIBLE_COLOUR : HIDDEN_COLOUR,
          `${i + 1}${track.isVisible ? " visible" : ""}`, track === view.chosen);
      }
    });
    if (drag) drawBox(context, toScreen(drag.box), HIDDEN_COLOUR, "new", false);
  };

  /** @type {(event: PointerEvent) => number[]} */
  const locate = (event) => [[event.offsetX / canvas.clientWidth, file.width], [event.offsetY / canvas.clientHeight, file.height]]
    .map(([fraction, side]) => Math.round(Math.min(Math.max(fraction, 0), 1) * side) * PIXEL);

  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    view.goTo(view.time);
    drag = { from: locate(event), box: [...locate(event), 0, 0] };
  };
  canvas.onpointermove = (event) => {
    if (!drag) return;
    const [x, y] = locate(event), [x0, y0] = drag.from;
    drag.box = [Math.min(x, x0), Math.min(y, y0), Math.abs(x - x0), Math.abs(y - y0)];
    draw();
  };
  canvas.onpointerup = () => {
    if (!drag) return;
    const { box, from: [x, y] } = drag;
    drag = undefined;
    if (Math.min(...toScreen(box).slice(2)) >= LEAST_DRAG) return addTrack(view, box);
    choose(view, file.tracks.find((track) => {
      const [left, top, width, height] = getBox(track, view.time) || [];
      return x >= left && x <= left + width && y >= top && y <= top + height;
    }));
  };

  stage.style.setProperty("--shape", `${file.width / file.height}`);
  new ResizeObserver(draw).observe(canvas);
  for (const name of ["frame", "choice", "change"]) view.events.addEventListener(name, draw);
  return stage;
};
