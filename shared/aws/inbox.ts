import type { Order } from "./events.ts";
import { INBOX, INBOX_JOB_FILE, RESULTS } from "./prefixes.ts";
import type { FleetSettings } from "./settings.ts";
import { ticketOf } from "./tickets.ts";

/** In characters. At up to four bytes each, this leaves room for the rest of an S3 key's 1,024 bytes. */
const LONGEST_PATH = 200;

export interface UploadRecord {
  s3: {
    bucket: { name: string };
    object: { key: string; eTag: string; versionId?: string; sequencer?: string };
  };
}

/** The job that an S3 notification asks for, if any. Every delivery of one notification gives the same. */
export function orderFor({ s3 }: UploadRecord, { bucket, prefix }: FleetSettings): Order | undefined {
  const { eTag: etag, versionId: version, sequencer } = s3.object;
  // Notifications encode keys as forms do.
  const key = decodeURIComponent(s3.object.key.replaceAll("+", " "));
  if (s3.bucket.name !== bucket || !key.startsWith(prefix + INBOX)) return undefined;
  const parts = key.slice((prefix + INBOX).length).split("/");
  const name = parts[parts.length - 1];
  if (name === "" || name === INBOX_JOB_FILE || name.startsWith(".")) return undefined;
  const ticket = ticketOf(key, version, etag, sequencer);
  const path = parts.filter((part) => !/^\.{0,2}$/.test(part)).join("/");
  const results = `${prefix}${RESULTS}${[...path].slice(-LONGEST_PATH).join("")}/${ticket}/`;
  return {
    ticket,
    results,
    upload: { bucket, key, etag: `"${etag.replaceAll('"', "")}"`, version: version ?? undefined },
  };
}
