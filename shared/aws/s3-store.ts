import {
  DeleteObjectCommand,
  GetObjectCommand,
  ListObjectsV2Command,
  NoSuchKey,
  paginateListObjectsV2,
  type S3Client,
} from "@aws-sdk/client-s3";
import { Upload } from "@aws-sdk/lib-storage";
import type { Store } from "../job/store.ts";

/** The names that S3 gives in one listing. */
export const MOST_LISTED = 1000;

export interface SortedStore extends Store {
  /** The first names in one folder, in the order of their bytes, up to `MOST_LISTED`. */
  first(folder: string, most: number): Promise<string[]>;
}

/** The objects under `prefix`, which ends in a slash. */
export function s3Store(client: S3Client, bucket: string, prefix: string): SortedStore {
  const place = (key: string): { Bucket: string; Key: string } => ({ Bucket: bucket, Key: prefix + key });
  return {
    async get(key) {
      try {
        return await (await client.send(new GetObjectCommand(place(key)))).Body?.transformToByteArray();
      } catch (error) {
        if (error instanceof NoSuchKey) return undefined;
        throw error;
      }
    },
    async put(key, bytes) {
      await new Upload({ client, params: { ...place(key), Body: bytes } }).done();
    },
    async list(folder) {
      const start = `${prefix}${folder}/`;
      const names: string[] = [];
      for await (const { Contents = [] } of paginateListObjectsV2(
        { client },
        { Bucket: bucket, Prefix: start },
      )) {
        names.push(...Contents.map(({ Key = "" }) => Key.slice(start.length)));
      }
      return names;
    },
    async first(folder, most) {
      const start = `${prefix}${folder}/`;
      const { Contents = [] } = await client.send(
        new ListObjectsV2Command({ Bucket: bucket, Prefix: start, MaxKeys: most }),
      );
      return Contents.map(({ Key = "" }) => Key.slice(start.length));
    },
    async remove(key) {
      await client.send(new DeleteObjectCommand(place(key)));
    },
  };
}
