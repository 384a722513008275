// moto does not execute a state machine that CloudFormation made, nor twice one that has a Catch.
// So the machine is made anew for each execution, and the ends of earlier ones are remembered and announced here.
import { setTimeout } from "node:timers/promises";
import {
  PutBucketNotificationConfigurationCommand,
  PutBucketVersioningCommand,
  S3Client,
} from "@aws-sdk/client-s3";
import {
  CreateStateMachineCommand,
  DeleteStateMachineCommand,
  DescribeExecutionCommand,
  SFNClient,
} from "@aws-sdk/client-sfn";
import { json } from "./gateway.js";
import { ACCOUNT, REGION, resourcesOf } from "./synthesise.js";

/** Whether the emulator is moto, which from now on runs state machines and never calls Docker. */
export async function configureMoto(endpoint) {
  const body = JSON.stringify({
    stepfunctions: { execute_state_machine: true },
    lambda: { use_docker: false },
  });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${endpoint}/moto-api/config`, { method: "POST", headers, body });
  return response.status === 201;
}

/** moto's CloudFormation skips a bucket's versioning and notifications, so the template's are set through S3. */
export async function finishBucket(endpoint, template, nameOf) {
  const s3 = new S3Client({ endpoint });
  const [id, { Properties }] = resourcesOf(template, "S3::Bucket").find(
    ([, bucket]) => bucket.Properties.NotificationConfiguration,
  );
  const { VersioningConfiguration, NotificationConfiguration } = Properties;
  const QueueConfigurations = NotificationConfiguration.QueueConfigurations.map(
    ({ Event, Queue, Filter }) => ({
      Events: [Event],
      QueueArn: `arn:aws:sqs:${REGION}:${ACCOUNT}:${nameOf(Queue["Fn::GetAtt"][0])}`,
      Filter: { Key: { FilterRules: Filter.S3Key.Rules } },
    }),
  );
  const Bucket = nameOf(id);
  await s3.send(new PutBucketVersioningCommand({ Bucket, VersioningConfiguration }));
  await s3.send(
    new PutBucketNotificationConfigurationCommand({
      Bucket,
      NotificationConfiguration: { QueueConfigurations },
    }),
  );
}

export async function aroundMoto(endpoint, { name, arn, definition }, gateway) {
  const client = new SFNClient({ endpoint });
  const ended = new Map();
  let latest;

  async function awaitEnd(executionArn) {
    for (await setTimeout(100); !gateway.isStopped; await setTimeout(100)) {
      const {
        name,
        status = "RUNNING",
        error,
        cause,
      } = await client.send(new DescribeExecutionCommand({ executionArn })).catch(() => ({}));
      if (status === "RUNNING") continue;
      ended.set(executionArn, { executionArn, name, status, error, cause });
      return gateway.announce(ended.get(executionArn));
    }
  }

  async function recreate() {
    await client.send(new DeleteStateMachineCommand({ stateMachineArn: arn }));
    await client.send(
      new CreateStateMachineCommand({ name, definition, roleArn: `arn:aws:iam::${ACCOUNT}:role/workflow` }),
    );
  }

  await recreate();
  return async ({ action, resource, input }) => {
    if (action === "states:DescribeExecution" && ended.has(resource)) return json(ended.get(resource));
    if (action !== "states:StartExecution") return undefined;
    const executionArn = `${arn.replace(":stateMachine:", ":execution:")}:${input.name}`;
    if (ended.has(executionArn)) return json({ __type: "ExecutionAlreadyExists" }, 400);
    if (executionArn === latest?.executionArn) return undefined;
    await latest?.end.then(recreate);
    latest = { executionArn, end: awaitEnd(executionArn) };
    return undefined;
  };
}
