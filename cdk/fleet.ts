import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Duration, RemovalPolicy } from "aws-cdk-lib";
import * as lambda from "aws-cdk-lib/aws-lambda";
import * as s3 from "aws-cdk-lib/aws-s3";
import * as sfn from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { RESULTS_PREFIX, WORK_PREFIX } from "../shared/aws/prefixes.ts";
import { defineWorkflow, STEPS, type Step } from "../state-machines/workflow.ts";

const BUNDLES = join(dirname(createRequire(import.meta.url).resolve("#worker")), "functions");
/** Lambda gives one whole core at this size. */
const ONE_CORE_MEGABYTES = 1769;
const SLICE_SECONDS = 300;

export interface EvoprepFleetProps {
  /** Each function's memory, in MB. */
  memory?: number;
  /** The most searches that one job runs at once. */
  concurrency?: number;
}

/** A bucket, a function for each step of a job, and the state machine that drives them. */
export class EvoprepFleet extends Construct {
  readonly bucket: s3.IBucket;
  readonly stateMachine: sfn.StateMachine;

  constructor(
    scope: Construct,
    id: string,
    { memory = ONE_CORE_MEGABYTES, concurrency = 40 }: EvoprepFleetProps = {},
  ) {
    super(scope, id);
    this.bucket = new s3.Bucket(this, "Bucket", {
      blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
      encryption: s3.BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      removalPolicy: RemovalPolicy.RETAIN,
      lifecycleRules: [{ prefix: WORK_PREFIX, expiration: Duration.days(14) }],
    });
    const functions = Object.fromEntries(STEPS.map((step) => [step, this.addFunction(step, memory)]));
    this.stateMachine = new sfn.StateMachine(this, "Workflow", {
      definitionBody: sfn.DefinitionBody.fromChainable(
        defineWorkflow(this, functions as Record<Step, lambda.Function>, concurrency),
      ),
    });
  }

  private addFunction(step: Step, memorySize: number): lambda.Function {
    const handler = new lambda.Function(this, step, {
      runtime: lambda.Runtime.NODEJS_24_X,
      code: lambda.Code.fromAsset(join(BUNDLES, step)),
      handler: "index.handler",
      memorySize,
      timeout: Duration.minutes(15),
      environment: { EVOPREP_BUCKET: this.bucket.bucketName, EVOPREP_SLICE_SECONDS: String(SLICE_SECONDS) },
    });
    const readsTables = step === "ingest" || step === "reduce";
    this.bucket.grantRead(handler, readsTables ? "*" : `${WORK_PREFIX}*`);
    if (step !== "plan")
      this.bucket.grantPut(handler, `${step === "reduce" ? RESULTS_PREFIX : WORK_PREFIX}*`);
    return handler;
  }
}
