// Stored values end in a checksum. Zeroed numbers would still decode, and lead silently to another answer.

import { crc32 } from "node:zlib";
import { damagedValue, decode, encode } from "../core/codec.ts";

/** "EVP2", after the checksum. Format 1 had neither. */
const MARK = 0x45565032;
const TRAILER_BYTES = 8;

const trailerOf = ({ buffer, byteOffset, length }: Uint8Array): DataView =>
  new DataView(buffer, byteOffset + length - TRAILER_BYTES, TRAILER_BYTES);

/** `encode` leaves room after its bytes, so a large value is seldom copied. */
export function seal(value: unknown, expectedBytes?: number): Uint8Array {
  const encoded = encode(value, expectedBytes);
  const length = encoded.length + TRAILER_BYTES;
  const hasRoom = encoded.byteOffset + length <= encoded.buffer.byteLength;
  const sealed = hasRoom
    ? new Uint8Array(encoded.buffer, encoded.byteOffset, length)
    : new Uint8Array(length);
  if (!hasRoom) sealed.set(encoded);
  trailerOf(sealed).setUint32(0, crc32(encoded));
  trailerOf(sealed).setUint32(4, MARK);
  return sealed;
}

export function isSealed(bytes: Uint8Array): boolean {
  return bytes.length >= TRAILER_BYTES && trailerOf(bytes).getUint32(4) === MARK;
}

/** A file of format 1 is decoded as it is. One that has lost its mark is not valid as that either. */
export function unseal<Value>(bytes: Uint8Array, name: string): Value {
  if (!isSealed(bytes)) return decode(bytes, name);
  const encoded = bytes.subarray(0, -TRAILER_BYTES);
  if (crc32(encoded) !== trailerOf(bytes).getUint32(0)) throw damagedValue(name);
  return decode(encoded, name);
}
