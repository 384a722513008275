import { Stack, Validations } from "aws-cdk-lib";
import * as iam from "aws-cdk-lib/aws-iam";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import type { IConstruct } from "constructs";
import {
  DISPATCH,
  ERROR_FILE,
  INBOX,
  INPUTS,
  JOBS,
  RESULTS,
  SPENDING,
  TICKETS,
} from "../shared/aws/prefixes.ts";
import type { Step } from "../state-machines/workflow.ts";

export interface Resources {
  data: IBucket;
  prefix: string;
  work: IBucket;
  mailbox: IQueue;
}

export type Actor = Step | "start" | "dispatch" | "user";

/** These use the data bucket, and so need its KMS key if it has one. */
export const DATA_USERS: Actor[] = ["ingest", "reduce", "score", "dispatch", "user"];

const READ = ["s3:GetObject"];
const WRITE = ["s3:PutObject", "s3:AbortMultipartUpload"];
const DELETE = ["s3:DeleteObject"];

export function allow(actions: string[], resources: string[]): iam.PolicyStatement {
  return new iam.PolicyStatement({ actions, resources });
}

export function explainWildcards(scope: IConstruct, reason: string): void {
  Validations.of(scope).acknowledge({ id: "AwsSolutions-IAM5", reason });
}

/** All that an actor may do in S3 and SQS. No function can write to the inbox. */
export function statementsOf(
  actor: Actor,
  { data, prefix, work, mailbox }: Resources,
): iam.PolicyStatement[] {
  const inData = (...patterns: string[]): string[] =>
    patterns.map((pattern) => data.arnForObjects(prefix + pattern));
  const inWork = (...patterns: string[]): string[] => patterns.map((pattern) => work.arnForObjects(pattern));
  const inJobs = (...patterns: string[]): string[] =>
    inWork(...patterns.map((pattern) => `${JOBS}*/${pattern}`));
  // Without the right to list, S3 answers "forbidden" for a key that is only absent.
  const readWork = [allow(READ, inWork("*")), allow(["s3:ListBucket"], [work.bucketArn])];
  const listData = allow(["s3:ListBucket"], [data.bucketArn]);
  const readInbox = [allow([...READ, "s3:GetObjectVersion"], inData(`${INBOX}*`)), listData];
  const errorFiles = inData(`${RESULTS}*/${ERROR_FILE}`);
  const writeSpending = allow(WRITE, inWork(`${SPENDING}*`));
  const publish = [allow(WRITE, inData(`${RESULTS}*`)), allow(DELETE, errorFiles), writeSpending];
  const send = allow(["sqs:SendMessage"], [mailbox.queueArn]);
  return {
    start: [send],
    dispatch: [
      ...readWork,
      listData,
      allow([...WRITE, ...DELETE], inWork(`${DISPATCH}*`)),
      allow([...READ, ...WRITE], inData(`${TICKETS}*`)),
      allow(WRITE, errorFiles),
    ],
    ingest: [
      ...readWork,
      ...readInbox,
      allow(WRITE, inJobs("job", "manifest", "tables/*")),
      allow(DELETE, inJobs("failures/*")),
    ],
    plan: [...readWork, allow(WRITE, inJobs("paces/*")), writeSpending, send],
    evolve: [...readWork, allow(WRITE, inJobs("outcomes/*", "checkpoints/*", "shards/*"))],
    evaluate: [...readWork, allow(WRITE, inJobs("shards/*"))],
    recover: [...readWork, allow(WRITE, inJobs("failures/*")), writeSpending],
    reduce: [...readWork, ...readInbox, ...publish, allow(WRITE, inJobs("pages/*")), send],
    score: [
      ...readWork,
      ...readInbox,
      ...publish,
      allow(READ, inData(`${TICKETS}*`, `${RESULTS}*/model.bin`)),
    ],
    user: [
      ...readWork,
      listData,
      allow(READ, inData(`${RESULTS}*`, `${TICKETS}*`)),
      allow(WRITE, [...inWork(`${INPUTS}*`), ...inData(`${INBOX}*`)]),
      send,
      allow(["cloudformation:DescribeStacks"], [Stack.of(work).stackId]),
    ],
  }[actor];
}
