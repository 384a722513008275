// S3 from fauxqs, and Step Functions from aws-local-stepfunctions behind the few API calls that we make.
// Neither sends events, so the queues and their messages are made here, as AWS documents them.
import { createHash } from "node:crypto";
import { setMaxListeners } from "node:events";
import { CreateBucketCommand, HeadObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { StateMachine } from "aws-local-stepfunctions";
import { buildApp } from "fauxqs";
import { json } from "./gateway.js";
import { countHistory, HISTORY_LIMIT } from "./history.js";
import { Queue } from "./queue.js";
import { resolveStack, resourcesOf } from "./synthesise.js";

// Every item of a Map listens for its execution's end.
setMaxListeners(0);

const NAMES = { WorkBucket: "evoprep-work", Bucket: "evoprep", Workflow: "Evoprep" };
const nameOf = (id) => Object.entries(NAMES).find(([part]) => id.includes(part))?.[1] ?? id;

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
    this.tasks = tasksIn(this.definition);
    this.hurried = hurried;
  }

  /** The engine does not count a task's retries, so that is done here. */
  #overridesFor(run) {
    const throttles = new Map();
    const handlerOf = (resource) => async (input) => {
      const key = JSON.stringify(input);
      const retries = throttles.get(key) ?? 0;
      const { failed, payload } = await this.gateway.invokeForWorkflow(resource, { ...input, retries }, run);
      if (payload?.errorType === "Lambda.TooManyRequestsException") throttles.set(key, retries + 1);
      else throttles.delete(key);
      if (failed) throw Object.assign(new Error(JSON.stringify(payload)), { name: payload.errorType });
      return payload;
    };
    const each = (make) => Object.fromEntries(this.tasks.map(([name, resource]) => [name, make(resource)]));
    return {
      taskResourceLocalHandlers: each(handlerOf),
      ...(this.hurried && { retryIntervalOverrides: each(() => 20) }),
    };
  }

  StartExecution({ name, input }) {
    const executionArn = `${this.arn.replace(":stateMachine:", ":execution:")}:${name}`;
    const earlier = this.executions.get(executionArn)?.description;
    if (earlier?.status === "RUNNING" && earlier.input === input) return json(earlier);
    if (earlier) return json({ __type: "ExecutionAlreadyExists" }, 400);
    const context = {
      Execution: { StartTime: new Date(this.gateway.clock.now()).toISOString() },
      State: { RetryCount: 0 },
    };
    const { result, abort, eventLogs } = this.machine.run(JSON.parse(input), {
      context,
      overrides: this.#overridesFor(name),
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
      this.gateway.announce(Object.assign(description, end));
      return counts;
    });
    this.executions.set(executionArn, { description, abort, settled });
    return json(description);
  }

  DescribeExecution({ executionArn }) {
    const found = this.executions.get(executionArn);
    return found ? json(found.description) : json({ __type: "ExecutionDoesNotExist" }, 400);
  }

  async StopExecution({ executionArn }) {
    const { abort, settled } = this.executions.get(executionArn);
    abort();
    await settled;
    return json({});
  }
}

/** `hurried` cuts the waits between retries short. */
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
  const [starter, mailbox] = [new Queue(gateway, "start", 2), new Queue(gateway, "dispatch", 1)];

  async function notify(bucket, key) {
    const { ContentLength: size, ETag } = await s3.send(new HeadObjectCommand({ Bucket: bucket, Key: key }));
    const encoded = encodeURIComponent(key).replaceAll("%20", "+").replaceAll("%2F", "/");
    const object = { key: encoded, size, eTag: JSON.parse(ETag), sequencer: (++uploads).toString(16) };
    const body = JSON.stringify({ Records: [{ s3: { bucket: { name: bucket }, object } }] });
    starter.send(body);
  }

  return {
    stack,
    url,
    toMailbox: (event) => mailbox.send(JSON.stringify(event)),
    answer({ action, input }) {
      if (action.startsWith("states:")) return workflow[action.split(":")[1]](input);
      if (action !== "sqs:SendMessage") return undefined;
      mailbox.send(input.MessageBody);
      return json({ MD5OfMessageBody: createHash("md5").update(input.MessageBody).digest("hex") });
    },
    after({ creates, bucket, key }) {
      if (creates && bucket === stack.settings.bucket && key.startsWith(Filter.S3Key.Rules[0].Value))
        notify(bucket, key).catch((error) =>
          gateway.violations.push(`no event for ${key}: ${error.message}`),
        );
    },
    /** Of a ticket's latest run, once it has ended. */
    async countsOf(ticket) {
      const { description, settled } = [...workflow.executions.values()].findLast(({ description }) =>
        description.name.endsWith(ticket),
      );
      const counts = await settled;
      return { ...counts, dollars: gateway.billOf(description.name, counts.transitions) };
    },
    async stop() {
      for (const { abort } of workflow.executions.values()) abort();
      await server.close();
    },
  };
}
