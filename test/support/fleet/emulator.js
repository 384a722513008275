import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Gateway } from "./gateway.js";
import { keepOffline } from "./offline.js";
import { synthesise } from "./synthesise.js";

/**
 * Runs the synthesised stack on this machine, and points this process's AWS clients at it.
 * With `endpoint`, the template is deployed to the emulator there; without, the npm engines stand in.
 */
export async function startFleet({ settings, endpoint, port, hurried = true, ...functions } = {}) {
  const gateway = new Gateway(functions);
  await gateway.listen(port);
  keepOffline(gateway.url);
  const folder = mkdtempSync(join(tmpdir(), "evoprep-fleet-"));
  const assembly = synthesise(folder, settings);
  const backEnd = endpoint
    ? await (await import("./deployed-back-end.js")).deployedBackEnd(gateway, assembly, { endpoint })
    : await (await import("./npm-back-end.js")).npmBackEnd(gateway, assembly, { hurried });
  gateway.attach(backEnd.stack, backEnd);
  return {
    gateway,
    settings: backEnd.stack.settings,
    countsOf: backEnd.countsOf,
    async stop() {
      await backEnd.stop();
      gateway.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
