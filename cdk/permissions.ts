import { Validations } from "aws-cdk-lib";
import * as iam from "aws-cdk-lib/aws-iam";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { IConstruct } from "constructs";
import { ERROR_FILE, INBOX, INPUTS, RESULTS } from "../shared/aws/prefixes.ts";
import type { Step } from "../state-machines/workflow.ts";

export interface Buckets {
  data: IBucket;
  prefix: string;
  work: IBucket;
}

export function allow(actions: string[], resources: string[]): iam.PolicyStatement {
  return new iam.PolicyStatement({ actions, resources });
}

export function explainWildcards(scope: IConstruct, reason: string): void {
  Validations.of(scope).acknowledge({ id: "AwsSolutions-IAM5", reason });
}

/** All that each step may do in S3. Only three of them reach the data bucket, and none can write to the inbox. */
export function bucketStatements(step: Step, { data, prefix, work }: Buckets): iam.PolicyStatement[] {
  const inData = (...patterns: string[]): string[] =>
    patterns.map((pattern) => data.arnForObjects(prefix + pattern));
  const writeWork = (...patterns: string[]): iam.PolicyStatement =>
    allow(
      ["s3:PutObject", "s3:AbortMultipartUpload"],
      patterns.map((pattern) => work.arnForObjects(`*/${pattern}`)),
    );
  // Without the right to list, S3 answers "forbidden" for a key that is only absent.
  const readWork = [
    allow(["s3:GetObject"], [work.arnForObjects("*")]),
    allow(["s3:ListBucket"], [work.bucketArn]),
  ];
  const readTables = [
    allow(["s3:GetObject", "s3:GetObjectVersion"], inData(`${INBOX}*`, `${INPUTS}*`)),
    allow(["s3:ListBucket"], [data.bucketArn]),
  ];
  const errorFiles = inData(`${RESULTS}*/${ERROR_FILE}`);
  return {
    admit: [],
    ingest: [
      ...readWork,
      ...readTables,
      writeWork("job", "manifest", "tables/*"),
      allow(["s3:DeleteObject"], [work.arnForObjects("*/failures/*")]),
    ],
    plan: [...readWork, writeWork("state", "paces/*")],
    evolve: [...readWork, writeWork("outcomes/*", "checkpoints/*", "shards/*")],
    evaluate: [...readWork, writeWork("shards/*")],
    abandon: [...readWork, writeWork("failures/*")],
    reduce: [
      ...readWork,
      ...readTables,
      writeWork("pages/*"),
      allow(["s3:PutObject", "s3:AbortMultipartUpload"], inData(`${RESULTS}*`)),
      allow(["s3:DeleteObject"], errorFiles),
    ],
    report: [allow(["s3:PutObject"], errorFiles)],
  }[step];
}
