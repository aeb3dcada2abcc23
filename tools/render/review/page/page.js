// Puts the page together: a player for one clip, or a contact sheet of photographs.

/** @type {Review} */
const review = JSON.parse(byId("data").textContent || "");
/** @type {View[]} */
const views = review.files.map((file) => ({ file, time: file.times[0], chosen: undefined, goTo: () => {}, events: new EventTarget() }));
const downloads = /** @type {HTMLInputElement} */ (byId("downloads"));
/** @type {Set<string>} The names of the box files that have been saved. */
const saved = new Set();

// The browser keeps the corrections, so that the page still matches the result after it is loaded again.
// Chromium may lose what a local file has just put into localStorage, so the tab's history has a copy.
const storeCorrections = () => {
  const text = JSON.stringify(review.files.map((file) => ({
    wasCorrected: file.wasCorrected,
    visible: file.tracks.flatMap((track, i) => track.isVisible ? [i] : []),
    added: file.tracks.filter((track) => track.isAdded),
  })));

  localStorage.setItem(review.id, text);
  history.replaceState({ [review.id]: text }, "");
};

const restoreCorrections = () => {
  /** @type {{wasCorrected: boolean, visible: number[], added: Track[]}[]} */
  const stored = JSON.parse(localStorage.getItem(review.id) || (history.state || {})[review.id] || "[]");

  stored.forEach(({ wasCorrected, visible, added }, i) => {
    const file = review.files[i];

    file.wasCorrected = wasCorrected;
    file.tracks.push(...added);
    for (const index of visible) file.tracks[index].isVisible = true;
  });
};

/** @type {(view: View) => void} */
const showClip = (view) => {
  /** @type {(shown: string) => void} */
  const showTab = (shown) => ["tracks", "moments"].forEach((name) => {
    byId(name).hidden = name !== shown;
    byId(`${name}-tab`).setAttribute("aria-pressed", `${name === shown}`);
  });
  const countTracks = () => {
    byId("tracks-tab").textContent = `Tracks (${view.file.tracks.length})`;
  };

  byId("clip").hidden = false;
  byId("screen").append(makeStage(view, makePlayer(view)));
  byId("moments-tab").textContent = `To check (${view.file.moments.length})`;
  byId("moments-tab").onclick = () => showTab("moments");
  byId("tracks-tab").onclick = () => showTab("tracks");
  view.events.addEventListener("choice", () => showTab("tracks"));
  view.events.addEventListener("change", countTracks);
  countTracks();
  showTracks(view, byId("tracks"));
  showMoments(view, byId("moments"));
  showTimeline(view, /** @type {HTMLCanvasElement} */ (byId("timeline").firstChild), byId("playhead"));
};

/** @type {(view: View) => void} */
const showPhotograph = (view) => {
  const cards = make("div", { className: "cards" });

  byId("sheet").hidden = false;
  byId("sheet").append(make("section", {}, make("h2", {}, getBaseName(view.file.input)),
    makeStage(view, make("img", { loading: "lazy", src: view.file.link, alt: "" })), cards));
  showTracks(view, cards);
};

// Of several photographs, only the corrected ones are rendered again.
const planRenders = () => review.files.filter((file) => review.files.length === 1 || file.wasCorrected)
  .map((file) => planRender(review, file, downloads.value));

const showCommand = () => {
  const plans = planRenders(), commands = plans.map((plan) => plan.command);
  const isSaved = plans.every((plan) => plan.boxFiles.every((file) => saved.has(file.name)));

  byId("command").textContent = commands.length > 0 ? [`cd ${quoteForShell(review.folder)}`, ...commands].join(" &&\n") : "";
  byId("status").textContent = !review.files.some((file) => file.wasCorrected) && saved.size === 0 ? "Nothing has been corrected yet."
    : isSaved ? "Now run the command below." : "Save, and then run the command below.";
};

byId("save").onclick = async () => {
  for (const { name, text } of planRenders().flatMap((plan) => plan.boxFiles)) {
    make("a", { download: name, href: URL.createObjectURL(new Blob([text], { type: "text/csv" })) }).click();
    saved.add(name);
    // Browsers drop some of many downloads that start at once.
    await new Promise((resolve) => setTimeout(resolve, 150));
  }
  showCommand();
};
byId("copy").onclick = () => navigator.clipboard.writeText(byId("command").textContent || "");

document.title = byId("title").textContent =
  review.files.length > 1 ? `${review.files.length} photographs` : getBaseName(review.files[0].input);
downloads.value = review.downloads;
downloads.oninput = showCommand;
// A browser may refuse to store anything, and the page must work without that.
try {
  restoreCorrections();
} catch (error) {
  window.onbeforeunload = () => true;
}
for (const view of views) {
  view.events.addEventListener("change", () => {
    view.file.wasCorrected = true;
    showCommand();
    storeCorrections();
  });
  (view.file.times.length > 2 ? showClip : showPhotograph)(view);
}
showCommand();
