/** Packs a folder's files into one zip, uncompressed, so that they stay on disk until they are sent. */

const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, byte) => {
  for (let bit = 0; bit < 8; bit++) byte = byte & 1 ? 0xedb88320 ^ (byte >>> 1) : byte >>> 1;
  return byte;
});
const VERSION = 20;
const UTF8_NAMES = 0x800;
/** A fixed date makes the same folder the same zip, which is then recognised as a repeat. */
const JANUARY_1980 = 0x21;

/** @param {Uint8Array} bytes */
function crc32(bytes) {
  let crc = -1;
  for (let place = 0; place < bytes.length; place++) crc = CRC_TABLE[(crc ^ bytes[place]) & 255] ^ (crc >>> 8);
  return ~crc >>> 0;
}

/** @param {number[]} values each written as 16 bits, little-endian */
const shorts = (...values) => Uint8Array.from(values.flatMap((value) => [value & 255, (value >>> 8) & 255]));

/** @param {number} value */
const long = (value) => [value & 0xffff, value >>> 16];

/** @param {File[]} files under 65,536 of them, and under 4 GB in all */
export async function zip(files) {
  /** @type {BlobPart[]} */
  const body = [];
  /** @type {BlobPart[]} */
  const directory = [];
  let offset = 0;
  for (const file of [...files].sort((one, other) => (one.name < other.name ? -1 : 1))) {
    const name = new TextEncoder().encode(file.name);
    const crc = crc32(new Uint8Array(await file.arrayBuffer()));
    const entry = [VERSION, UTF8_NAMES, 0, 0, JANUARY_1980, ...[crc, file.size, file.size].flatMap(long), name.length, 0];
    const header = shorts(...long(0x04034b50), ...entry);
    body.push(header, name, file);
    directory.push(shorts(...long(0x02014b50), VERSION, ...entry, 0, 0, 0, ...long(0), ...long(offset)), name);
    offset += header.length + name.length + file.size;
  }
  const list = new Blob(directory);
  const end = shorts(...long(0x06054b50), 0, 0, files.length, files.length, ...long(list.size), ...long(offset), 0);
  return new Blob([...body, list, end]);
}
