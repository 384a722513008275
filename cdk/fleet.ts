import { CfnOutput, Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import * as cloudwatch from "aws-cdk-lib/aws-cloudwatch";
import * as iam from "aws-cdk-lib/aws-iam";
import type * as lambda from "aws-cdk-lib/aws-lambda";
import { SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import * as logs from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import * as sfn from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { STARTERS } from "../shared/aws/admission.ts";
import { INBOX } from "../shared/aws/prefixes.ts";
import {
  type FleetOutput,
  type FleetSettings,
  OUTPUT_DESCRIPTION,
  SLICE_SECONDS,
} from "../shared/aws/settings.ts";
import { VERSION } from "../shared/core/version.ts";
import { digestOf } from "../shared/job/job.ts";
import { registerPlugin } from "../shared/job/plugins.ts";
import { bundlePlugin } from "../shared/local/plugins.ts";
import { defineWorkflow, STEPS, type Step } from "../state-machines/workflow.ts";
import { addFunction, type FunctionProps } from "./functions.ts";
import { allow, type Buckets, bucketStatements, explainWildcards } from "./permissions.ts";
import { type EvoprepFleetProps, parseProps } from "./props.ts";
import {
  dataBucket,
  notifyFromExisting,
  notifyFromOwn,
  START_TIMEOUT,
  uploadQueues,
  workBucket,
} from "./storage.ts";

/** For the functions that never hold a table. */
const SMALL_MEMORY = 512;

/** Buckets, a function for each step of a job, the state machine that drives them, and an inbox that starts it. */
export class EvoprepFleet extends Construct {
  /** Holds the inbox, inputs and results. */
  readonly bucket: IBucket;
  readonly workBucket: IBucket;
  readonly stateMachine: sfn.StateMachine;
  /** They notify nobody until you add actions. */
  readonly alarms: { failedJobs: cloudwatch.Alarm; deadLetters: cloudwatch.Alarm };

  constructor(scope: Construct, id: string, props: EvoprepFleetProps = {}) {
    super(scope, id);
    const { bucket: existing, retention, plugins: files, defaults, ...chosen } = parseProps(props);
    const plugins = files.map(bundlePlugin);
    // A plug-in that cannot load fails here, and not in the cloud.
    for (const plugin of plugins) registerPlugin(plugin);
    this.bucket = existing ?? dataBucket(this, Duration.days(retention));
    this.workBucket = workBucket(this, Duration.days(retention));
    const settings: FleetSettings = {
      ...chosen,
      release: VERSION,
      bucket: this.bucket.bucketName,
      workBucket: this.workBucket.bucketName,
      ...(plugins.length > 0 && { plugins: digestOf(plugins).slice(0, 16) }),
    };
    const environment = {
      EVOPREP_FLEET: Stack.of(this).toJsonString(settings),
      EVOPREP_SLICE_SECONDS: String(SLICE_SECONDS),
      ...(defaults && { EVOPREP_DEFAULTS: JSON.stringify(defaults) }),
    };
    const logGroup = new logs.LogGroup(this, "Logs", {
      retention: logs.RetentionDays.ONE_MONTH,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const common = {
      environment,
      logGroup,
      plugins,
      memorySize: settings.memory,
      timeout: Duration.minutes(15),
    };
    this.stateMachine = this.addWorkflow(common, {
      data: this.bucket,
      prefix: settings.prefix,
      work: this.workBucket,
    });

    const { uploads, deadLetters } = uploadQueues(this);
    (existing ? notifyFromExisting : notifyFromOwn)(this.bucket, settings.prefix + INBOX, uploads);
    this.addStarter(common).addEventSource(
      new SqsEventSource(uploads, { batchSize: 1, maxConcurrency: STARTERS }),
    );

    this.alarms = {
      failedJobs: this.addAlarm(
        "FailedJobs",
        this.stateMachine.metricFailed(),
        "A job failed. See its error.txt.",
      ),
      deadLetters: this.addAlarm(
        "DeadLettersWaiting",
        deadLetters.metricApproximateNumberOfMessagesVisible(),
        "An upload could not start its job. Redrive the dead-letter queue once the cause is repaired.",
      ),
    };
    Validations.of(this).acknowledge({
      id: "AwsSolutions-L1",
      reason:
        "The functions are tested on Node 24, and move to a later runtime only once they are tested there.",
    });
    const output: FleetOutput = { ...settings, stateMachine: this.stateMachine.stateMachineArn };
    new CfnOutput(this, "Settings", {
      description: OUTPUT_DESCRIPTION,
      value: Stack.of(this).toJsonString(output),
    });
    new CfnOutput(this, "Inbox", { value: this.bucket.s3UrlForObject(settings.prefix + INBOX) });
  }

  private addStep(step: Step, common: FunctionProps, buckets: Buckets): lambda.Function {
    const small = step === "admit" || step === "report";
    const handler = addFunction(this, step, small ? { ...common, memorySize: SMALL_MEMORY } : common);
    for (const statement of bucketStatements(step, buckets)) handler.addToRolePolicy(statement);
    if (["ingest", "reduce", "report"].includes(step))
      buckets.data.encryptionKey?.grantEncryptDecrypt(handler);
    explainWildcards(
      handler.role as iam.IRole,
      "Keys hold a job's ticket, so each grant is a pattern for one kind of file.",
    );
    return handler;
  }

  private addWorkflow(common: FunctionProps, buckets: Buckets): sfn.StateMachine {
    const handlers = STEPS.map((step) => this.addStep(step, common, buckets));
    const versions = Object.fromEntries(STEPS.map((step, at) => [step, handlers[at].currentVersion]));
    const stateMachine = new sfn.StateMachine(this, "Workflow", {
      definitionBody: sfn.DefinitionBody.fromChainable(
        defineWorkflow(this, versions as Record<Step, lambda.Version>),
      ),
    });
    stateMachine.addToRolePolicy(
      allow(
        ["lambda:InvokeFunction"],
        handlers.map(({ functionArn }) => `${functionArn}:*`),
      ),
    );
    explainWildcards(
      stateMachine,
      "Running jobs call their functions' older versions, and start child executions.",
    );
    Validations.of(stateMachine).acknowledge(
      {
        id: "AwsSolutions-SF1",
        reason:
          "Standard workflows keep every event for 90 days; logging them again costs more than the run.",
      },
      {
        id: "AwsSolutions-SF2",
        reason:
          "A trace for each of a sweep's many calls would add to its bill, and the history has the timings.",
      },
    );
    // A policy of its own, since the workflow depends on the function and its role's first policy.
    const admission = new iam.Policy(this, "Admission", {
      statements: [
        allow(["states:ListExecutions"], [stateMachine.stateMachineArn]),
        allow(["lambda:GetAccountSettings"], ["*"]),
      ],
    });
    handlers[STEPS.indexOf("admit")].role?.attachInlinePolicy(admission);
    explainWildcards(admission, "Reading the account's concurrency is an action that has no resource.");
    return stateMachine;
  }

  private addStarter(common: FunctionProps): lambda.Function {
    const environment = { ...common.environment, EVOPREP_STATE_MACHINE: this.stateMachine.stateMachineArn };
    const starter = addFunction(this, "start", {
      ...common,
      environment,
      plugins: [],
      memorySize: SMALL_MEMORY,
      timeout: START_TIMEOUT,
    });
    this.stateMachine.grantStartExecution(starter);
    return starter;
  }

  private addAlarm(id: string, metric: cloudwatch.Metric, alarmDescription: string): cloudwatch.Alarm {
    const treatMissingData = cloudwatch.TreatMissingData.NOT_BREACHING;
    return metric.createAlarm(this, id, {
      alarmDescription,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData,
    });
  }
}
