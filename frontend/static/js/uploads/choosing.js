/** Sorts dropped files and folders into scans and sheets. */

/** @typedef {{file: File, path: string}} Chosen */
/** @typedef {{path: string, files: File[]}} Recording one file, or the frames of one scan */

const LITTER = /(^|\/)(\.|__MACOSX\/|(Thumbs\.db|desktop\.ini|DICOMDIR)$)/i;
const IMAGE = /\.(png|jpe?g|bmp|tiff?|webp|pgm|ppm)$/i;
const WHOLE_SCAN = /\.(mp4|m4v|mov|avi|wmv|mkv|webm|gif|mpe?g|zip)$/i;
const SHEET = /^([^/]*\/)?[^/]*\.(csv|tsv|xlsx?)$/i;
// Number of Frames (0028,0008) and Series Instance UID (0020,000E), with or without their types.
const DICOM_FRAMES = /\x28\0\x08\0(?:IS.\0|.\0\0\0) *(\d+)/s;
const DICOM_SERIES = /\x20\0\x0e\0(?:UI.\0|.\0\0\0)([\d.]+)/s;
const HEADER_BYTES = 2 ** 17;

/**
 * @param {DataTransfer} transfer
 * @returns {Promise<Chosen[]>}
 */
export async function dropped(transfer) {
  // The items can be read only until the first wait.
  const found = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesUnder(entry) : file ? [{ file, path: file.name }] : [];
  });
  return (await Promise.all(found)).flat();
}

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Chosen[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) => /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  // Each call gives only the next hundred.
  for (let some; (some = await new Promise((resolve, reject) => reader.readEntries(resolve, reject))).length; ) {
    found.push(...(await Promise.all(some.map(filesUnder))));
  }
  return found.flat();
}

/**
 * The server reads the files properly; this only decides which of them to send together.
 * @param {Chosen[]} chosen
 */
export async function sortOut(chosen) {
  /** @type {Map<string, Recording>} */
  const recordings = new Map();
  /** @type {File[]} */
  const sheets = [];
  const wanted = chosen.filter(({ path }) => !LITTER.test(path));
  wanted.sort((one, other) => one.path.localeCompare(other.path, "en", { numeric: true }));
  for (const { file, path } of wanted) {
    const folder = path.slice(0, Math.max(0, path.lastIndexOf("/")));
    const series = await seriesOf(file);
    const known = series ? recordings.get(`${folder}\0${series}`) : undefined;
    if (SHEET.test(path)) sheets.push(file);
    else if (known) {
      known.files.push(file);
      known.path = folder || known.path;
    } else if (series) recordings.set(`${folder}\0${series}`, { path, files: [file] });
    // A folder also holds notes and viewers, but a file chosen by itself deserves an answer.
    else if (series === "" || !folder) recordings.set(`${recordings.size}`, { path, files: [file] });
  }
  /** @param {Recording} recording */
  const isStray = ({ path, files }) => files.length === 1 && path.includes("/") && isImageOrInfo(files[0]);
  return { recordings: [...recordings.values()].filter((recording) => !isStray(recording)), sheets };
}

/** @param {File} file */
const isImageOrInfo = (file) => IMAGE.test(file.name) || file.name === "info.json";

/**
 * What a frame shares with the others of its scan; "" for a whole scan, and null for anything else.
 * @param {File} file
 */
async function seriesOf(file) {
  if (isImageOrInfo(file)) return "images";
  if (WHOLE_SCAN.test(file.name)) return "";
  const header = new TextDecoder("latin1").decode(await file.slice(0, HEADER_BYTES).arrayBuffer());
  if (header.slice(128, 132) !== "DICM") return /\.dcm$/i.test(file.name) ? "" : null;
  return Number(header.match(DICOM_FRAMES)?.[1]) > 1 ? "" : (header.match(DICOM_SERIES)?.[1] ?? "");
}
