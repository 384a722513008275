// The loop that shared/local/drive.ts runs on threads. States only route messages.
import { Duration } from "aws-cdk-lib";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import * as sfn from "aws-cdk-lib/aws-stepfunctions";
import { LambdaInvoke, type LambdaInvokeProps } from "aws-cdk-lib/aws-stepfunctions-tasks";
import type { Construct } from "constructs";
import { NEVER_RETRIED } from "../shared/aws/faults.ts";

export const STEPS = [
  "admit",
  "ingest",
  "plan",
  "evolve",
  "evaluate",
  "abandon",
  "reduce",
  "report",
] as const;
export type Step = (typeof STEPS)[number];

type Invoke = (step: Step, props?: Partial<LambdaInvokeProps>) => sfn.TaskStateBase;

const { JsonPath, Condition } = sfn;
const KEEPING_STATE = { resultPath: "$.error" };
const BACK_OFF = { interval: Duration.seconds(1), backoffRate: 2, jitterStrategy: sfn.JitterType.FULL };

/** Every step can be repeated safely. Throttling is only a reason to wait, for about an hour at most. */
function invoker(scope: Construct, functions: Record<Step, IFunction>): Invoke {
  return (step, props) =>
    new LambdaInvoke(scope, step[0].toUpperCase() + step.slice(1), {
      lambdaFunction: functions[step],
      payloadResponseOnly: true,
      retryOnServiceExceptions: false,
      taskTimeout: sfn.Timeout.duration(Duration.minutes(16)),
      ...props,
    })
      .addRetry({ errors: NEVER_RETRIED, maxAttempts: 0 })
      .addRetry({
        errors: ["Lambda.TooManyRequestsException"],
        maxAttempts: 120,
        maxDelay: Duration.minutes(1),
        ...BACK_OFF,
      })
      .addRetry({ errors: [sfn.Errors.ALL], maxAttempts: 6, ...BACK_OFF });
}

const jobEvent = { job: JsonPath.stringAt("$.job"), timeLimit: JsonPath.numberAt("$.timeLimit") };

/** Maps inside a Map, as one runs only 40 items at once. */
function shardsOfGeneration(scope: Construct, invoke: Invoke): sfn.Map {
  const shards = new sfn.Map(scope, "Each shard", {
    itemsPath: "$.group",
    itemSelector: {
      ...jobEvent,
      place: JsonPath.objectAt("$.place"),
      shard: JsonPath.numberAt("$$.Map.Item.Value"),
    },
  }).itemProcessor(invoke("evaluate"));
  return new sfn.Map(scope, "Each group of shards", {
    itemsPath: "$.groups",
    itemSelector: {
      ...jobEvent,
      place: {
        unit: JsonPath.numberAt("$.work.unit"),
        generation: JsonPath.numberAt("$.work.generation"),
        shardCount: JsonPath.arrayLength(JsonPath.stringAt("$.work.handedOut")),
      },
      group: JsonPath.objectAt("$$.Map.Item.Value"),
    },
    resultPath: "$.shardsUsed",
  }).itemProcessor(shards);
}

/** It ends with what it used, whether it finished, paused or failed. */
function batchLoop(scope: Construct, invoke: Invoke): sfn.IChainable {
  const abandon = invoke("abandon");
  const evolve = invoke("evolve").addCatch(abandon, KEEPING_STATE);
  const shards = shardsOfGeneration(scope, invoke).addCatch(abandon, KEEPING_STATE);
  return evolve.next(
    new sfn.Choice(scope, "What next")
      .when(Condition.stringEquals("$.next", "evaluate"), shards.next(evolve))
      .when(Condition.stringEquals("$.next", "evolve"), evolve)
      .otherwise(new sfn.Succeed(scope, "Batch done", { outputPath: "$.used" })),
  );
}

export function defineWorkflow(scope: Construct, functions: Record<Step, IFunction>): sfn.IChainable {
  const invoke = invoker(scope, functions);
  const failed = new sfn.Fail(scope, "Failed", { errorPath: "$.error.Error", causePath: "$.error.Cause" });
  const discarding = { resultPath: JsonPath.DISCARD };
  const report = invoke("report", discarding).addCatch(failed, discarding);
  report.next(failed);
  const reporting: Invoke = (step, props) => invoke(step, props).addCatch(report, KEEPING_STATE);

  const admit = reporting("admit", {
    payload: sfn.TaskInput.fromObject({
      order: JsonPath.entirePayload,
      execution: JsonPath.executionId,
      stateMachine: JsonPath.stateMachineId,
    }),
  });
  const plan = reporting("plan");
  const reduce = reporting("reduce");
  // Distributed, so that each batch has an execution history of its own.
  const batches = new sfn.DistributedMap(scope, "Each batch", {
    itemsPath: "$.round",
    itemSelector: {
      ...jobEvent,
      allowance: JsonPath.numberAt("$.allowance"),
      work: JsonPath.objectAt("$$.Map.Item.Value"),
    },
    maxConcurrencyPath: "$.atOnce",
    resultPath: "$.round",
  })
    .itemProcessor(batchLoop(scope, invoke))
    .addCatch(report, KEEPING_STATE);
  const queue = new sfn.Wait(scope, "Queue", { time: sfn.WaitTime.secondsPath("$.wait") });

  reduce.next(
    new sfn.Choice(scope, "All published")
      .when(Condition.isPresent("$.digest"), new sfn.Succeed(scope, "Done"))
      .otherwise(reduce),
  );
  plan.next(
    new sfn.Choice(scope, "All searched")
      .when(Condition.booleanEquals("$.done", true), reduce)
      .otherwise(batches.next(plan)),
  );
  return admit.next(
    new sfn.Choice(scope, "Its turn")
      .when(Condition.numberEquals("$.wait", 0), reporting("ingest").next(plan))
      .otherwise(queue.next(admit)),
  );
}
