import { once } from "node:events";
import { createServer } from "node:http";
import { S3Client } from "@aws-sdk/client-s3";
import { expect, onTestFinished, test } from "vitest";
import { clientSettings } from "../../shared/aws/clients.ts";
import { isTransient, nameServiceFault } from "../../shared/aws/faults.ts";
import { s3Store } from "../../shared/aws/s3-store.ts";
import { load } from "../../shared/job/store.ts";
import { keepOffline } from "../support/fleet/offline.js";

test.each([
  ["says nothing", () => {}, true],
  [
    "falls silent within a body",
    (response) => response.writeHead(200, { "Content-Length": 9 }).write("a"),
    true,
  ],
  ["hangs up", (response) => response.destroy(), true],
  ["is busy", (response) => response.writeHead(503).end(), true],
  ["refuses", (response) => response.writeHead(403).end(), false],
])(
  "a request to a server that %s ends in an error that tells whether to try again",
  async (_, answer, again) => {
    const server = createServer((_request, response) => answer(response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    keepOffline(`http://127.0.0.1:${server.address().port}`);
    const client = new S3Client({ ...clientSettings(0.5), maxAttempts: 1 });
    const error = await load(s3Store(client, "bucket", ""), "key").catch(nameServiceFault);
    expect(isTransient({ Error: error.name, Cause: error.message })).toBe(again);
  },
);
