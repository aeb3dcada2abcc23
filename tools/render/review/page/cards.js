// A card for each track, and for each moment that deserves a look.

// By MomentKind. A moment that has a place which no box shows gets a tag on the picture.
const MOMENTS = [
  { title: "Nearly detected, and not hidden", tag: "not hidden" },
  { title: "Lost from sight, and hidden by a guess", tag: "" },
  { title: "What is followed is lost", tag: "" },
  { title: "A person with no face found", tag: "no face found" },
];

/** @type {(time: number) => string} */
const formatTime = (time) => {
  const hundredths = Math.round(100 * time / SECOND), minutes = Math.floor(hundredths / 6000);
  const seconds = (hundredths % 6000 / 100).toFixed(2).padStart(5, "0");

  return minutes < 60 ? `${minutes}:${seconds}` : `${Math.floor(minutes / 60)}:${`${minutes % 60}`.padStart(2, "0")}:${seconds}`;
};

/** @type {(from: number, to: number) => string} */
const formatSpan = (from, to) => `${formatTime(from)} to ${formatTime(to)}`;

/** @type {(name: string, title: string, isOn: boolean, onchange: (isOn: boolean) => void) => HTMLElement} */
const makeSwitch = (name, title, checked, onchange) => {
  const input = make("input", { type: "checkbox", name, checked });

  input.onchange = () => onchange(input.checked);
  input.setAttribute("role", "switch");
  return make("label", {}, input, ` ${title}`);
};

/** @type {(view: View, track: Track) => HTMLElement[]} */
const makeFoundControls = (view, track) => {
  const steps = Math.max(track.thumbnails.length - 1, 1);
  const thumbnails = track.thumbnails.map(([time, src], i) => make("button",
    { className: "thumbnail", onclick: () => view.goTo(time) },
    make("img", { loading: "lazy", src, alt: `Go to its ${i === 0 ? "start" : i === steps ? "end" : "middle"}` })));

  return [make("div", {}, ...thumbnails), makeSwitch("visible", "Leave visible", track.isVisible === true, (isOn) => {
    track.isVisible = isOn;
    announce(view, "change");
  })];
};

/** @type {(view: View, track: Track) => HTMLElement[]} */
const makeAddedControls = (view, track) => {
  const { rows } = track, { tracks, times } = view.file, drawnAt = track.drawnAt || 0;

  /** @type {(title: string, change: () => void) => HTMLElement} */
  const makeButton = (title, change) => make("button", {
    onclick: () => {
      change();
      announce(view, "change");
    },
  }, title);

  /** @type {(first: number, last: number) => void} */
  const setSpan = (first, last) => {
    [rows[0][0], rows[1][0]] = [first, last];
  };

  const remove = makeButton("Remove", () => tracks.splice(tracks.indexOf(track), 1));
  const span = make("div", { hidden: track.followedFrom !== undefined },
    makeButton("Start here", () => setSpan(view.time, Math.max(view.time, rows[1][0]))),
    makeButton("End here", () => setSpan(Math.min(view.time, rows[0][0]), view.time)),
    makeButton("Whole clip", () => setSpan(times[0], times[times.length - 2])));
  const follow = makeSwitch("follow", "Follow it wherever it goes", track.followedFrom !== undefined, (isOn) => {
    track.followedFrom = isOn ? drawnAt : undefined;
    span.hidden = isOn;
    view.goTo(drawnAt);
    announce(view, "change");
  });
  const effect = make("small", {}, `Gets ${describeMember(findHome(review))}`);

  remove.className = "remove";
  return times.length > 2 ? [effect, span, make("div", {}, follow, remove)] : [effect, remove];
};

/** @type {(view: View, list: HTMLElement) => void} Keeps the cards of the tracks in `list`, the added ones first. */
const showTracks = (view, list) => {
  /** @type {Map<Track, {card: HTMLElement, times: HTMLElement}>} */
  const cards = new Map();
  const { file } = view;

  /** @type {(track: Track) => void} */
  const addCard = (track) => {
    const times = make("small", { hidden: file.times.length <= 2 });
    const card = make("article", { className: "card", onclick: () => choose(view, track) },
      make("div", {}, make("strong", {}, nameTrack(track, file)), times),
      ...(track.isAdded ? makeAddedControls : makeFoundControls)(view, track));

    card.addEventListener("keyup", () => choose(view, track));
    cards.set(track, { card, times });
    list.insertBefore(card, track.isAdded ? list.firstChild : null);
  };

  const update = () => {
    file.tracks.filter((track) => !cards.has(track)).forEach(addCard);
    for (const [track, { card, times }] of cards) {
      const [first, last] = getSpan(track);
      const text = track.followedFrom === undefined ? formatSpan(first, last) : `marked at ${formatTime(first)}`;

      if (times.textContent !== text) times.textContent = text;
      card.classList.toggle("visible", track.isVisible === true);
      card.classList.toggle("chosen", track === view.chosen);
      if (track.isAdded && !file.tracks.includes(track)) card.remove();
    }
  };

  view.events.addEventListener("change", update);
  view.events.addEventListener("choice", () => {
    const entry = view.chosen && cards.get(view.chosen);

    update();
    if (entry) entry.card.scrollIntoView({ block: "nearest" });
  });
  update();
};

/** @type {(view: View, list: HTMLElement) => void} */
const showMoments = (view, list) => {
  for (const [kind, from, to] of view.file.moments) {
    list.append(make("button", { className: "card moment", onclick: () => view.goTo(from) },
      MOMENTS[kind].title, make("small", {}, formatSpan(from, to))));
  }
  if (view.file.moments.length === 0)
    list.append(make("p", { className: "hint" }, "Nothing stood out. Still watch the whole result."));
};
