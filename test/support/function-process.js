// One warm Lambda environment: it loads a bundle, and answers one event at a time.
import { pathToFileURL } from "node:url";

const loading = import(pathToFileURL(process.argv[2]));

process.on("message", async ({ event }) => {
  try {
    process.send({ payload: await (await loading).handler(event) });
  } catch (error) {
    process.send({ failed: true, payload: { errorType: error.name, errorMessage: error.message } });
  }
});
