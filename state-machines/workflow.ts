// The loop that shared/local/drive.ts runs on threads. States only route messages.
import { Duration } from "aws-cdk-lib";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import * as sfn from "aws-cdk-lib/aws-stepfunctions";
import { LambdaInvoke } from "aws-cdk-lib/aws-stepfunctions-tasks";
import type { Construct } from "constructs";
import { FUNCTION_SECONDS } from "../shared/aws/settings.ts";

export const STEPS = ["ingest", "plan", "evolve", "evaluate", "reduce", "score", "recover"] as const;
export type Step = (typeof STEPS)[number];

/** `giveUp` follows once the step's failure is final. */
type Invoke = (step: Step, giveUp: sfn.IChainable) => sfn.TaskStateBase;

const { JsonPath, Condition } = sfn;
const BACK_OFF = { interval: Duration.seconds(1), backoffRate: 2, jitterStrategy: sfn.JitterType.FULL };
/** A throttled call never ran, so it is only a reason to wait: for about an hour at most. */
const THROTTLING = {
  errors: ["Lambda.TooManyRequestsException"],
  maxAttempts: 32,
  maxDelay: Duration.minutes(5),
  ...BACK_OFF,
};

/** A little longer than a function may run, so that Lambda's own timeout is the one that is reported. */
const TASK_TIMEOUT = Duration.seconds(FUNCTION_SECONDS + 60);

/** Every step can be repeated safely. A `Retry` would hide what its failed calls cost, so `recover` decides. */
function invoker(scope: Construct, functions: Record<Step, IFunction>): Invoke {
  const call = (name: string, step: Step, more?: object): sfn.TaskStateBase =>
    new LambdaInvoke(scope, name, {
      lambdaFunction: functions[step],
      payload: sfn.TaskInput.fromObject({
        event: JsonPath.entirePayload,
        retries: JsonPath.numberAt("$$.State.RetryCount"),
        ...more,
      }),
      payloadResponseOnly: true,
      retryOnServiceExceptions: false,
      taskTimeout: sfn.Timeout.duration(TASK_TIMEOUT),
    }).addRetry(THROTTLING);
  return (step, giveUp) => {
    const task = call(step[0].toUpperCase() + step.slice(1), step);
    const recover = call(`Recover from ${step}`, "recover", { startTime: JsonPath.executionStartTime });
    recover
      .addRetry({ errors: [sfn.Errors.ALL], maxAttempts: 6, ...BACK_OFF })
      .next(
        new sfn.Choice(scope, `Try ${step} again`)
          .when(Condition.isPresent("$.failures"), task)
          .otherwise(giveUp),
      );
    return task.addCatch(recover, { resultPath: "$.error" });
  };
}

const jobEvent = { job: JsonPath.stringAt("$.job"), timeLimit: JsonPath.numberAt("$.timeLimit") };
const AS_TALLY = { outputPath: "$.tally" };

/** An inline Map runs only 40 items at once, so each group of shards has a Map of its own inside another. */
function shardsOfGeneration(scope: Construct, invoke: Invoke): sfn.Map {
  const ofGeneration = { ...jobEvent, at: JsonPath.numberAt("$.at") };
  const shards = new sfn.Map(scope, "Each shard", {
    itemsPath: "$.group",
    itemSelector: {
      ...ofGeneration,
      work: JsonPath.objectAt("$.work"),
      allowance: JsonPath.numberAt("$.allowance"),
      used: { transitions: 0 },
      shardCount: JsonPath.numberAt("$.shardCount"),
      shard: JsonPath.numberAt("$$.Map.Item.Value"),
    },
  }).itemProcessor(invoke("evaluate", new sfn.Succeed(scope, "Shard given up", AS_TALLY)));
  return new sfn.Map(scope, "Each group of shards", {
    itemsPath: "$.groups",
    itemSelector: {
      ...ofGeneration,
      work: Object.fromEntries(
        ["unit", "generation", "end", "need"].map((name) => [name, JsonPath.numberAt(`$.work.${name}`)]),
      ),
      allowance: JsonPath.numberAt("$.shardAllowance"),
      shardCount: JsonPath.arrayLength(JsonPath.stringAt("$.work.handedOut")),
      group: JsonPath.objectAt("$$.Map.Item.Value"),
    },
    resultPath: "$.parts",
  }).itemProcessor(shards);
}

/** A batch ends with its tally, whether it finished, paused or failed. */
function batchLoop(scope: Construct, invoke: Invoke): sfn.IChainable {
  const done = new sfn.Succeed(scope, "Batch done", AS_TALLY);
  const evolve = invoke("evolve", done);
  return evolve.next(
    new sfn.Choice(scope, "What next")
      .when(Condition.stringEquals("$.next", "evaluate"), shardsOfGeneration(scope, invoke).next(evolve))
      .when(Condition.stringEquals("$.next", "evolve"), evolve)
      .otherwise(done),
  );
}

/** No state reports a failure, because EventBridge tells the dispatcher of every execution's end. */
export function defineWorkflow(scope: Construct, functions: Record<Step, IFunction>): sfn.IChainable {
  const invoke = invoker(scope, functions);
  const done = new sfn.Succeed(scope, "Done");
  const failed = new sfn.Fail(scope, "Failed", { errorPath: "$.error.Error", causePath: "$.error.Cause" });
  const [ingest, plan, reduce, score] = (["ingest", "plan", "reduce", "score"] as const).map((step) =>
    invoke(step, failed),
  );
  // Distributed, so that each batch has an execution history of its own.
  const batches = new sfn.DistributedMap(scope, "Each batch", {
    itemsPath: "$.parts",
    itemSelector: {
      ...jobEvent,
      lease: JsonPath.objectAt("$.lease"),
      at: JsonPath.numberAt("$.at"),
      // A child execution's start and end.
      used: { transitions: 2 },
      allowance: JsonPath.numberAt("$$.Map.Item.Value.allowance"),
      work: JsonPath.objectAt("$$.Map.Item.Value"),
    },
    maxConcurrencyPath: "$.atOnce",
    resultPath: "$.parts",
  }).itemProcessor(batchLoop(scope, invoke));

  reduce.next(
    new sfn.Choice(scope, "All published").when(Condition.isPresent("$.digest"), done).otherwise(reduce),
  );
  plan.next(
    new sfn.Choice(scope, "All searched")
      .when(Condition.booleanEquals("$.done", true), reduce)
      .otherwise(batches.next(plan)),
  );
  return ingest.next(
    new sfn.Choice(scope, "What kind")
      .when(Condition.isPresent("$.scoring"), score.next(done))
      .otherwise(plan),
  );
}
