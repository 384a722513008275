// Starts the emulated fleet, for trying --fleet and the inbox with no AWS account. It keeps nothing when it stops.
import { startFleet } from "../test/support/fleet/emulator.js";
import { offlineSettings } from "../test/support/fleet/offline.js";

const settings = { concurrency: 8, jobsAtOnce: 2, ...JSON.parse(process.argv[2] ?? "{}") };
const fleet = await startFleet({ settings, hurried: false, environments: 4, logs: true });
const { url } = fleet.gateway;
const bucket = `${url}/${fleet.settings.bucket}`;
const variables = Object.entries(offlineSettings(url)).map(([name, value]) => `${name}=${value}`);

console.log(`The emulated fleet is at ${url}. Stop it with Ctrl-C.

In another terminal, point AWS clients at it:

  unset AWS_PROFILE; export ${variables.join(" ")}

Run a job on it:

  node dist/cli.js select examples/breast-cancer.csv --target diagnosis --fleet

Or drop a job file and a table into its inbox, and list the results:

  echo '{"task": "select", "target": "diagnosis"}' | curl -X PUT --data-binary @- -H Content-Type:text/plain ${bucket}/inbox/demo/job.json
  curl -T examples/breast-cancer.csv ${bucket}/inbox/demo/
  curl '${bucket}?prefix=results/'
`);

for (const signal of ["SIGINT", "SIGTERM"])
  process.once(signal, () => fleet.stop().then(() => process.exit()));
