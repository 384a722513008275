// Deploys the synthesised template to an emulator that has CloudFormation, such as moto or LocalStack.
// Its S3, SQS and Step Functions do the work. Functions run in the gateway, which it must call for Lambda.
import { randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import {
  CloudFormationClient,
  CreateStackCommand,
  ListStackResourcesCommand,
  waitUntilStackCreateComplete,
} from "@aws-sdk/client-cloudformation";
import { CreateBucketCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import {
  DeleteMessageCommand,
  GetQueueUrlCommand,
  ReceiveMessageCommand,
  SQSClient,
} from "@aws-sdk/client-sqs";
import { zipSync } from "fflate";
import { aroundMoto, configureMoto } from "./moto.js";
import { ACCOUNT, REGION, resolveStack, resourcesOf } from "./synthesise.js";

/** The gateway polls the queue in place of the mapping, and no bootstrap stack is there to check. */
function deployable(template) {
  const kept = Object.entries(template.Resources).filter(
    ([, { Type }]) => Type !== "AWS::Lambda::EventSourceMapping",
  );
  return { Resources: Object.fromEntries(kept), Outputs: template.Outputs };
}

async function createStack(endpoint, template) {
  const s3 = new S3Client({ endpoint, forcePathStyle: true });
  const Bucket = `cdk-hnb659fds-assets-${ACCOUNT}-${REGION}`;
  await s3.send(new CreateBucketCommand({ Bucket }));
  for (const [, { Properties }] of resourcesOf(template, "Lambda::Function")) {
    await s3.send(
      new PutObjectCommand({
        Bucket,
        Key: Properties.Code.S3Key,
        Body: zipSync({ "index.mjs": Buffer.from("\n") }),
      }),
    );
  }
  const client = new CloudFormationClient({ endpoint });
  const named = { StackName: `Evoprep${randomUUID().slice(0, 8)}` };
  const TemplateBody = JSON.stringify(deployable(template));
  await client.send(new CreateStackCommand({ ...named, TemplateBody, Capabilities: ["CAPABILITY_IAM"] }));
  await waitUntilStackCreateComplete({ client, maxWaitTime: 100, minDelay: 1 }, named);
  const { StackResourceSummaries } = await client.send(new ListStackResourcesCommand(named));
  const ids = new Map(
    StackResourceSummaries.map((resource) => [resource.LogicalResourceId, resource.PhysicalResourceId]),
  );
  return (id) => ids.get(id).split(/[:/]/).at(-1);
}

export async function deployedBackEnd(gateway, assembly, { endpoint }) {
  const moto = await configureMoto(endpoint);
  const nameOf = await createStack(endpoint, assembly.template);
  const stack = resolveStack(assembly, nameOf);
  const sqs = new SQSClient({ endpoint });

  const [[, { Properties: mapping }]] = resourcesOf(assembly.template, "Lambda::EventSourceMapping");
  const { QueueUrl } = await sqs.send(
    new GetQueueUrlCommand({ QueueName: nameOf(mapping.EventSourceArn["Fn::GetAtt"][0]) }),
  );
  let stopped = false;
  async function poll() {
    for (await setTimeout(200); !stopped; await setTimeout(200)) {
      const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({ QueueUrl }));
      for (const { Body: body, ReceiptHandle } of Messages) {
        const { failed } = await gateway.invoke("start", { Records: [{ body }] });
        if (!failed) await sqs.send(new DeleteMessageCommand({ QueueUrl, ReceiptHandle }));
      }
    }
  }

  const polling = poll();
  return {
    stack,
    url: endpoint,
    answer: moto ? aroundMoto(endpoint, stack.stateMachine) : undefined,
    async stop() {
      stopped = true;
      await polling;
    },
  };
}
