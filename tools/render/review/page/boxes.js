// What glfx-render has found, the corrections to it, and the box files and commands that come of both.
// Times are in ten-thousandths of a second, and boxes in hundredths of a pixel.

/** @typedef {number[]} Box x, y, width and height. */
/**
 * @typedef {object} Track
 * @property {string} label
 * @property {number[][]} rows Each is a time and a box. The box glides from one to the next.
 * @property {[number, string][]} thumbnails Each is a time and a picture.
 * @property {string} [csv] Its rows as text, once they have been needed.
 * @property {boolean} [isVisible]
 * @property {boolean} [isAdded] It was drawn on this page, and has two rows with one box.
 * @property {number} [drawnAt]
 * @property {number} [followedFrom] For an added box that is followed, this is `drawnAt`.
 */
/**
 * @typedef {object} Footage A video or a photograph.
 * @property {string} input
 * @property {string} output
 * @property {string} link
 * @property {string} resultLink
 * @property {boolean} isCopy The link is to a copy. That and the result begin at `start`.
 * @property {number} start
 * @property {number} width
 * @property {number} height
 * @property {number[]} times The start of each frame, and then the end of the last.
 * @property {Track[]} tracks
 * @property {boolean} [wasCorrected] Its result may differ from the first, even if the corrections have been undone.
 * @property {number[][]} moments Each is a kind, a start, an end and a box.
 */
/**
 * @typedef {object} Member An effect or a group.
 * @property {(string | string[])[]} words Each `roi` is a list of its labels.
 * @property {boolean} isPlain It has no other boxes than those of its `roi`.
 * @property {boolean} isRound
 * @property {boolean} isRedact
 */
/** @typedef {{id: string, folder: string, downloads: string, command: string[], effects: Member[], files: Footage[]}} Review */
/** @typedef {{name: string, text: string}} BoxFile */

const SECOND = 10000;
const PIXEL = 100;
const HEADER = "start,end,x,y,width,height,track,label,frame-width,frame-height,glfx-follow\n";
// An ellipse holds the corners of a box once that has grown by this fraction on each side.
const CORNER_MARGIN = 0.21;
// A followed box counts as having this much of roi-margin already.
const USUAL_MARGIN = 0.1;

/**
 * The index of the last item whose key is at most `value`, or 0.
 * @type {<T>(items: T[], value: number, key: (item: T) => number) => number}
 */
const findLast = (items, value, key) => {
  let low = 0;
  for (let high = items.length; high - low > 1;) {
    const middle = (low + high) >> 1;
    [low, high] = key(items[middle]) <= value ? [middle, high] : [low, middle];
  }
  return low;
};

/** @type {(track: Track) => number[]} The times of its first frame and its last. */
const getSpan = (track) => track.followedFrom === undefined
  ? [track.rows[0][0], track.rows[track.rows.length - 1][0]]
  : [track.followedFrom, track.followedFrom];

/** @type {(track: Track, time: number) => Box | undefined} */
const getBox = (track, time) => {
  const [first, last] = getSpan(track);
  if (time < first || time > last) return undefined;

  const index = findLast(track.rows, time, (row) => row[0]);
  const from = track.rows[index], to = track.rows[index + 1] || from;
  const fraction = to[0] > from[0] ? (time - from[0]) / (to[0] - from[0]) : 0;
  return from.map((number, i) => number + fraction * (to[i] - number)).slice(1);
};

/** @type {(track: Track, file: Footage) => string} */
const nameTrack = (track, file) => `${track.label} ${file.tracks.indexOf(track) + 1}`;

/** @type {(path: string) => string} */
const getBaseName = (path) => path.replace(/.*\//s, "");

/** @type {(member: Member) => string} Its name and its style. */
const describeMember = (member) => member.words.filter((word, i) => i === 0 || /^style/.test(`${word}`)).join(" ");

/** @type {(review: Review) => Member} The effect that takes the added boxes: of those with `roi`, the surest to hide. */
const findHome = (review) => {
  const withRoi = review.effects.filter((member) => member.words.some(Array.isArray));
  const redacts = withRoi.filter((member) => member.isRedact);

  return redacts.find((member) => !/mosaic|blur|oval/.test(describeMember(member))) || redacts[0] || withRoi[0];
};

/** @type {(file: Footage, track: Track, number: number, isRound: boolean) => string} */
const writeRows = (file, track, number, isRound) => {
  if (track.csv && !track.isAdded) return track.csv;

  const isFollowed = track.followedFrom !== undefined;
  const margin = track.isAdded && isRound && !isFollowed ? CORNER_MARGIN : 0;
  const rows = isFollowed ? [[getSpan(track)[0], ...track.rows[0].slice(1)]] : track.rows;

  track.csv = rows.map(([time, x, y, width, height]) => [
    time / SECOND, "",
    ...[x - margin * width, y - margin * height, (1 + 2 * margin) * width, (1 + 2 * margin) * height]
      .map((length) => (length / PIXEL).toFixed(2)),
    number, `"${track.label.replace(/"/g, '""').replace(/^[-+=@]/, "'$&")}"`, file.width, file.height,
    isFollowed ? "yes" : "",
  ].join() + "\n").join("");
  return track.csv;
};

/**
 * A browser gives a second download of one name another, and the command would then read the old boxes. So the name
 * has a hash (FNV-1a) of the text.
 * @type {(file: Footage, text: string) => BoxFile}
 */
const nameBoxFile = (file, text) => {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);

  const stem = getBaseName(file.input).replace(/\.[^.]*$/, "").replace(/[^\w-]+/g, "_").slice(0, 60);
  return { name: `boxes-${stem}-${(hash >>> 0).toString(36)}.csv`, text };
};

/** @type {(word: string) => string} */
const quoteForShell = (word) => /^[\w./:,=-]+$/.test(word) ? word : `'${word.replace(/'/g, "'\\''")}'`;

/**
 * Each `roi` gets a box file of its own tracks.
 * @type {(review: Review, file: Footage, downloads: string) => {command: string, boxFiles: BoxFile[]}}
 */
const planRender = (review, file, downloads) => {
  const home = findHome(review).words.find(Array.isArray);
  /** @type {BoxFile[]} */
  const boxFiles = [];

  /** @type {(labels: string[], track: Track) => boolean} */
  const takes = (labels, track) => !track.isVisible &&
    (track.isAdded ? labels === home : labels.includes("*") || labels.includes(track.label));

  /** @type {(member: Member, labels: string[]) => string} */
  const replaceRoi = (member, labels) => {
    const rows = file.tracks.map((track, i) => takes(labels, track) ? writeRows(file, track, i + 1, member.isRound) : "");
    const boxFile = nameBoxFile(file, HEADER + rows.join(""));
    const path = `${downloads.replace(/\/$/, "")}/${boxFile.name}`;
    const growsFollowed = member.isRound && boxFile.text.includes(",yes\n");

    if (!boxFiles.some((other) => other.name === boxFile.name)) boxFiles.push(boxFile);
    return `box-file="${path.replace(/["\\]/g, "\\$&")}"` +
      (growsFollowed ? ` roi-margin=${USUAL_MARGIN + CORNER_MARGIN}` : "");
  };

  // A redact that covers nothing is an error, so one that has lost all its boxes is left out.
  const effects = review.effects
    .filter((member) => !member.isPlain || member.words.every(
      (word) => !Array.isArray(word) || file.tracks.some((track) => takes(word, track))))
    .map((member) => member.words.map((word) => Array.isArray(word) ? replaceRoi(member, word) : word).join(" "));
  // This changes no pixel, but has glfx-render leave out the title and the date, as it did the first time.
  if (effects.length < review.effects.length) effects.push("pixelate size=0");

  const words = [...review.command, "--overwrite", "--", file.input, file.output, effects.join(" ! ")];
  return { command: words.map(quoteForShell).join(" "), boxFiles };
};
