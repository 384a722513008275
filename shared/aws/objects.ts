import { Readable } from "node:stream";
import { GetObjectCommand, NoSuchKey, type S3Client } from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import { InputError } from "../core/errors.ts";
import type { Source } from "../formats/source.ts";
import type { Sink } from "../job/publish.ts";

export function s3Source(client: S3Client, bucket: string, key: string): Source {
  return {
    name: key.slice(key.lastIndexOf("/") + 1),
    async *open(): AsyncGenerator<Uint8Array> {
      const { Body } = await client
        .send(new GetObjectCommand({ Bucket: bucket, Key: key }))
        .catch((error) => {
          throw error instanceof NoSuchKey
            ? new InputError(`There is no object s3://${bucket}/${key}. Check the key.`)
            : error;
        });
      yield* Body as Readable;
    },
  };
}

export function s3Sink(client: S3Client, bucket: string, prefix: string): Sink {
  return async (name, text) => {
    const params = { Bucket: bucket, Key: prefix + name, Body: Readable.from(text) };
    await new Upload({ client, params }).done();
  };
}
