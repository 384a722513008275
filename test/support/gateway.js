import { fork } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { fileURLToPath } from "node:url";

const FUNCTION_PROCESS = fileURLToPath(new URL("function-process.js", import.meta.url));
const ENVIRONMENTS_A_FUNCTION = 2;

function startEnvironment({ bundle, environment }, overrides) {
  const env = { ...process.env, ...environment, ...overrides };
  const child = fork(FUNCTION_PROCESS, [bundle], { env, execArgv: ["--no-warnings"] });
  let turn = Promise.resolve();
  const invoke = async (event) => {
    child.send({ event });
    return (await once(child, "message"))[0];
  };
  return {
    invoke(event) {
      turn = turn.then(() => invoke(event));
      return turn;
    },
    stop: () => child.kill(),
  };
}

/**
 * Serves Lambda's Invoke API on loopback, from child processes that run the real bundles.
 * A test can replace `deliver` to delay or repeat invocations.
 */
export async function startGateway(functions, overrides) {
  const environments = new Map();
  const gateway = { calls: [], deliver: (invoke) => invoke() };

  function invokeOnce(name, event) {
    const key = `${name} ${gateway.calls.push({ name, event }) % ENVIRONMENTS_A_FUNCTION}`;
    if (!environments.has(key))
      environments.set(
        key,
        startEnvironment(
          functions.find((each) => each.name === name),
          overrides,
        ),
      );
    return environments.get(key).invoke(event);
  }

  const server = createServer(async (request, response) => {
    const name = decodeURIComponent(request.url.split("/")[3]).split(":").at(-1);
    const event = await json(request);
    const { failed, payload } = await gateway.deliver(() => invokeOnce(name, event));
    response
      .writeHead(200, failed ? { "X-Amz-Function-Error": "Unhandled" } : {})
      .end(JSON.stringify(payload));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return Object.assign(gateway, {
    url: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.close().closeAllConnections();
      for (const environment of environments.values()) environment.stop();
    },
  });
}
