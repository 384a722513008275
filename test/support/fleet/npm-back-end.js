// S3 from fauxqs, and Step Functions from aws-local-stepfunctions behind the few API calls that we make.
// Neither sends events, so an upload's notification is made here, as AWS documents it.
import { setMaxListeners } from "node:events";
import { setTimeout } from "node:timers/promises";
import { CreateBucketCommand, HeadObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { StateMachine } from "aws-local-stepfunctions";
import { buildApp } from "fauxqs";
import { countHistory, HISTORY_LIMIT } from "./history.js";
import { resolveStack, resourcesOf } from "./synthesise.js";

// The engine needs this, and Node 20 lacks it.
Promise.withResolvers ??= () => {
  const ends = {};
  return Object.assign(ends, {
    promise: new Promise((resolve, reject) => Object.assign(ends, { resolve, reject })),
  });
};
// Every item of a Map listens for its execution's end.
setMaxListeners(0);

/** The engine can only fix a wait, so a hurried one is scaled down and spent before it. */
const HURRIED_MILLISECONDS_A_SECOND = 30;

const json = (value, status = 200) => ({ status, body: JSON.stringify(value) });
const nameOf = (id) =>
  id.includes("WorkBucket") ? "evoprep-work" : id.includes("Bucket") ? "evoprep" : "Evoprep";

function tasksIn({ States }) {
  return Object.entries(States).flatMap(([name, state]) => {
    if (state.ItemProcessor) return tasksIn(state.ItemProcessor);
    return state.Type === "Task" ? [[name, state.Resource]] : [];
  });
}

class Workflow {
  executions = new Map();

  constructor(gateway, { arn, definition }, hurried) {
    Object.assign(this, { gateway, arn, definition: JSON.parse(definition) });
    this.machine = new StateMachine(this.definition);
    const tasks = tasksIn(this.definition);
    const handlerOf = (resource) => async (event) => {
      const { failed, payload } = await gateway.invokeForWorkflow(resource, event);
      if (failed) throw Object.assign(new Error(JSON.stringify(payload)), { name: payload.errorType });
      if (hurried && payload?.wait > 0) await setTimeout(HURRIED_MILLISECONDS_A_SECOND * payload.wait);
      return payload;
    };
    this.overrides = {
      taskResourceLocalHandlers: Object.fromEntries(
        tasks.map(([name, resource]) => [name, handlerOf(resource)]),
      ),
      ...(hurried && {
        retryIntervalOverrides: Object.fromEntries(tasks.map(([name]) => [name, 1])),
        waitTimeOverrides: { Queue: 1 },
      }),
    };
  }

  StartExecution({ name, input }) {
    const executionArn = `${this.arn.replace(":stateMachine:", ":execution:")}:${name}`;
    const earlier = this.executions.get(executionArn)?.description;
    if (earlier?.status === "RUNNING" && earlier.input === input) return json(earlier);
    if (earlier) return json({ __type: "ExecutionAlreadyExists" }, 400);
    const context = { Execution: { Id: executionArn }, StateMachine: { Id: this.arn } };
    const { result, abort, eventLogs } = this.machine.run(JSON.parse(input), {
      context,
      overrides: this.overrides,
    });
    const description = { executionArn, name, input, status: "RUNNING", startDate: Date.now() / 1000 };
    const counted = countHistory(eventLogs, this.definition, (value, state) =>
      this.gateway.fits(value, state),
    );
    const ended = result.then(
      (output) => ({ status: "SUCCEEDED", output: JSON.stringify(output) }),
      ({ cause }) =>
        cause ? { status: "FAILED", error: cause.name, cause: cause.message } : { status: "ABORTED" },
    );
    const settled = Promise.all([ended, counted]).then(([end, counts]) => {
      if (counts.longestHistory > HISTORY_LIMIT)
        this.gateway.violations.push(`a history has ${counts.longestHistory} events`);
      Object.assign(description, end);
      return counts;
    });
    this.executions.set(executionArn, { description, abort, settled });
    return json(description);
  }

  DescribeExecution({ executionArn }) {
    const found = this.executions.get(executionArn);
    return found ? json(found.description) : json({ __type: "ExecutionDoesNotExist" }, 400);
  }

  ListExecutions({ statusFilter }) {
    const all = [...this.executions.values()].map(({ description }) => description);
    return json({
      executions: all.filter(({ status }) => !statusFilter || status === statusFilter).reverse(),
    });
  }

  async StopExecution({ executionArn }) {
    const { abort, settled } = this.executions.get(executionArn);
    abort();
    await settled;
    return json({});
  }
}

/** `hurried` cuts the waits between retries and in the queue short. */
export async function npmBackEnd(gateway, assembly, { hurried }) {
  const stack = resolveStack(assembly, nameOf);
  const server = buildApp({ logger: false });
  const url = await server.listen({ host: "127.0.0.1", port: 0 });
  const s3 = new S3Client({ endpoint: url });
  for (const Bucket of [stack.settings.bucket, stack.settings.workBucket])
    await s3.send(new CreateBucketCommand({ Bucket }));
  const workflow = new Workflow(gateway, stack.stateMachine, hurried);
  const [{ Filter }] = resourcesOf(assembly.template, "S3::Bucket").flatMap(
    ([, { Properties }]) => Properties.NotificationConfiguration?.QueueConfigurations ?? [],
  );
  let uploads = 0;

  async function notify(bucket, key) {
    const { ContentLength: size, ETag } = await s3.send(new HeadObjectCommand({ Bucket: bucket, Key: key }));
    const encoded = encodeURIComponent(key).replaceAll("%20", "+").replaceAll("%2F", "/");
    const object = { key: encoded, size, eTag: JSON.parse(ETag), sequencer: (++uploads).toString(16) };
    const body = JSON.stringify({ Records: [{ s3: { bucket: { name: bucket }, object } }] });
    await gateway.invoke("start", { Records: [{ body }] });
  }

  return {
    stack,
    url,
    answer: ({ action, input }) =>
      action.startsWith("states:") ? workflow[action.split(":")[1]](input) : undefined,
    after({ creates, bucket, key }) {
      if (creates && bucket === stack.settings.bucket && key.startsWith(Filter.S3Key.Rules[0].Value))
        notify(bucket, key).catch((error) =>
          gateway.violations.push(`no event for ${key}: ${error.message}`),
        );
    },
    /** Once it has ended. */
    countsOf: (name) =>
      [...workflow.executions.values()].find(({ description }) => description.name === name).settled,
    async stop() {
      for (const { abort } of workflow.executions.values()) abort();
      await server.close();
    },
  };
}
