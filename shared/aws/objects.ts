import { Readable } from "node:stream";
import { GetObjectCommand, type S3Client, S3ServiceException } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { InputError, quote } from "../core/errors.ts";
import type { Source } from "../formats/source.ts";
import type { Sink } from "../results/publish.ts";
import type { PinnedObject } from "./events.ts";

const GONE = [404, 412];

export function httpStatusOf(error: unknown): number {
  return (error instanceof S3ServiceException && error.$metadata.httpStatusCode) || 0;
}

export const lastPart = (key: string): string => key.slice(key.lastIndexOf("/") + 1);

export function s3Source(client: S3Client, { bucket, key, etag, version }: PinnedObject): Source {
  return {
    name: lastPart(key),
    async *open(): AsyncGenerator<Uint8Array> {
      const pinned = version ? { VersionId: version } : { IfMatch: etag };
      const { Body } = await client
        .send(new GetObjectCommand({ Bucket: bucket, Key: key, ...pinned }))
        .catch((error) => {
          if (!GONE.includes(httpStatusOf(error))) throw error;
          throw new InputError(
            `${quote(key)} was replaced or deleted in ${bucket}, or has expired. Upload it again, or give the first command again.`,
          );
        });
      yield* Body as Readable;
    },
  };
}

export function s3Sink(client: S3Client, bucket: string, prefix: string): Sink {
  return async (name, content) => {
    const params = { Bucket: bucket, Key: prefix + name, Body: Readable.from(content) };
    await new Upload({ client, params }).done();
  };
}
