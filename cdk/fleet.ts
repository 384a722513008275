import { CfnOutput, Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import * as cloudwatch from "aws-cdk-lib/aws-cloudwatch";
import * as iam from "aws-cdk-lib/aws-iam";
import type * as lambda from "aws-cdk-lib/aws-lambda";
import { SqsEventSource } from "aws-cdk-lib/aws-lambda-event-sources";
import * as logs from "aws-cdk-lib/aws-logs";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { Queue } from "aws-cdk-lib/aws-sqs";
import * as sfn from "aws-cdk-lib/aws-stepfunctions";
import { Construct } from "constructs";
import { STARTERS } from "../shared/aws/dispatch/ledger.ts";
import { DAYS_A_RUN, daysKept } from "../shared/aws/lifetimes.ts";
import { INBOX } from "../shared/aws/prefixes.ts";
import {
  type FleetSettings,
  FUNCTION_SECONDS,
  OUTPUT_DESCRIPTION,
  SLICE_SECONDS,
} from "../shared/aws/settings.ts";
import { VERSION } from "../shared/core/version.ts";
import { digestOf } from "../shared/job/job.ts";
import { registerPlugin } from "../shared/job/plugins.ts";
import { bundlePlugin } from "../shared/local/plugins.ts";
import { defineWorkflow, STEPS, type Step } from "../state-machines/workflow.ts";
import { connectDispatcher } from "./dispatching.ts";
import { addFunction, type FunctionProps } from "./functions.ts";
import {
  type Actor,
  allow,
  DATA_USERS,
  explainWildcards,
  type Resources,
  statementsOf,
} from "./permissions.ts";
import { type EvoprepFleetProps, parseProps } from "./props.ts";
import { addQueues, READER_TIMEOUT } from "./queues.ts";
import { dataBucket, notifyFromExisting, notifyFromOwn, workBucket } from "./storage.ts";

/** For the functions that never hold a table. */
const SMALL_MEMORY = 512;

function deadLettersOf(queues: Record<string, Queue>): cloudwatch.MathExpression {
  const metrics = Object.entries(queues).map(([name, { deadLetterQueue }]) => [
    name,
    deadLetterQueue?.queue.metricApproximateNumberOfMessagesVisible(),
  ]);
  return new cloudwatch.MathExpression({
    expression: Object.keys(queues).join(" + "),
    usingMetrics: Object.fromEntries(metrics),
  });
}

/** Buckets, a function for each step of a job, the state machine that drives them, a dispatcher that starts it, and an inbox. */
export class EvoprepFleet extends Construct {
  /** Holds the inbox, results and tickets. */
  readonly bucket: IBucket;
  readonly workBucket: IBucket;
  readonly stateMachine: sfn.StateMachine;
  /** They notify nobody until you add actions. */
  readonly alarms: { failedJobs: cloudwatch.Alarm; deadLetters: cloudwatch.Alarm };
  private readonly resources: Resources;

  constructor(scope: Construct, id: string, props: EvoprepFleetProps = {}) {
    super(scope, id);
    const { bucket: existing, plugins: files, defaults, ...chosen } = parseProps(props);
    const plugins = files.map(bundlePlugin);
    // A plug-in that cannot load fails here, and not in the cloud.
    for (const plugin of plugins) registerPlugin(plugin);
    const kept = Duration.days(daysKept(chosen.retention));
    this.bucket = existing ?? dataBucket(this, kept);
    this.workBucket = workBucket(this, kept);
    const { uploads, mailbox } = addQueues(this);
    this.resources = { data: this.bucket, prefix: chosen.prefix, work: this.workBucket, mailbox };
    const settings: FleetSettings = {
      ...chosen,
      release: VERSION,
      stack: Stack.of(this).stackName,
      bucket: this.bucket.bucketName,
      workBucket: this.workBucket.bucketName,
      mailbox: mailbox.queueUrl,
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
      timeout: Duration.seconds(FUNCTION_SECONDS),
    };
    const steps = STEPS.map((step) => this.addHandler(step, common));
    this.stateMachine = this.addWorkflow(steps);

    const small = { ...common, plugins: [], memorySize: SMALL_MEMORY, timeout: READER_TIMEOUT };
    connectDispatcher(this, this.addHandler("dispatch", small), {
      mailbox,
      stateMachine: this.stateMachine,
      steps,
    });
    (existing ? notifyFromExisting : notifyFromOwn)(this.bucket, settings.prefix + INBOX, uploads);
    this.addHandler("start", small).addEventSource(new SqsEventSource(uploads, { maxConcurrency: STARTERS }));

    this.alarms = {
      failedJobs: this.addAlarm(
        "FailedJobs",
        this.stateMachine.metricFailed(),
        "A job failed. See its error.txt.",
      ),
      deadLetters: this.addAlarm(
        "DeadLettersWaiting",
        deadLettersOf({ uploads, mailbox }),
        "An upload or a request could not be queued. Redrive the dead-letter queues once the cause is repaired.",
      ),
    };
    Validations.of(this).acknowledge({
      id: "AwsSolutions-L1",
      reason:
        "The functions are tested on Node 26, and move to a later runtime only once they are tested there.",
    });

    new CfnOutput(this, "Settings", {
      description: OUTPUT_DESCRIPTION,
      value: Stack.of(this).toJsonString(settings),
    });
    new CfnOutput(this, "Inbox", { value: this.bucket.s3UrlForObject(settings.prefix + INBOX) });
    const policy = new iam.PolicyDocument({ statements: statementsOf("user", this.resources) });
    new CfnOutput(this, "UserPolicy", { value: Stack.of(this).toJsonString(policy) });
  }

  /** Lets a principal run, watch, cancel and fetch jobs, and upload to the inbox. */
  grantUse(principal: iam.IGrantable): void {
    this.grant("user", principal);
  }

  private grant(actor: Actor, grantee: iam.IGrantable): void {
    for (const statement of statementsOf(actor, this.resources))
      grantee.grantPrincipal.addToPrincipalPolicy(statement);
    if (DATA_USERS.includes(actor)) this.bucket.encryptionKey?.grantEncryptDecrypt(grantee);
  }

  private addHandler(name: Exclude<Actor, "user">, props: FunctionProps): lambda.Function {
    const handler = addFunction(this, name, props);
    this.grant(name, handler);
    explainWildcards(
      handler.role as iam.IRole,
      "Keys, executions and versions are named as jobs come, so each grant is a pattern for one kind. The account's concurrency has no resource.",
    );
    return handler;
  }

  private addWorkflow(handlers: lambda.Function[]): sfn.StateMachine {
    const versions = Object.fromEntries(STEPS.map((step, at) => [step, handlers[at].currentVersion]));
    const stateMachine = new sfn.StateMachine(this, "Workflow", {
      timeout: Duration.days(DAYS_A_RUN),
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
    return stateMachine;
  }

  private addAlarm(
    id: string,
    metric: cloudwatch.Metric | cloudwatch.MathExpression,
    alarmDescription: string,
  ): cloudwatch.Alarm {
    const treatMissingData = cloudwatch.TreatMissingData.NOT_BREACHING;
    return metric.createAlarm(this, id, {
      alarmDescription,
      threshold: 1,
      evaluationPeriods: 1,
      treatMissingData,
    });
  }
}
