// One warm Lambda environment: it loads a bundle, and answers one event at a time.
import { pathToFileURL } from "node:url";

const loading = import(pathToFileURL(process.argv[2]));

process.on("disconnect", () => process.exit());
process.on("message", async ({ event, environment }) => {
  try {
    const { handler } = await loading;
    Object.assign(process.env, environment);
    process.send({ payload: await handler(event) });
  } catch (error) {
    process.send({ failed: true, payload: { errorType: error.name, errorMessage: error.message } });
  }
});
