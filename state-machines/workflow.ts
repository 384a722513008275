// The loop that shared/local/drive.ts runs on threads. States only route messages.
import { Duration } from "aws-cdk-lib";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import * as sfn from "aws-cdk-lib/aws-stepfunctions";
import { LambdaInvoke } from "aws-cdk-lib/aws-stepfunctions-tasks";
import type { Construct } from "constructs";

export const STEPS = ["ingest", "plan", "evolve", "evaluate", "reduce"] as const;
export type Step = (typeof STEPS)[number];

const { JsonPath, Condition } = sfn;

/** Every step can be repeated safely, so only a fault in the user's input is not tried again. */
function invoke(scope: Construct, name: string, lambdaFunction: IFunction): sfn.TaskStateBase {
  const backOff = { interval: Duration.seconds(1), backoffRate: 2, jitterStrategy: sfn.JitterType.FULL };
  return new LambdaInvoke(scope, name, {
    lambdaFunction,
    payloadResponseOnly: true,
    retryOnServiceExceptions: false,
  })
    .addRetry({ errors: ["InputError"], maxAttempts: 0 })
    .addRetry({
      errors: ["Lambda.TooManyRequestsException"],
      maxAttempts: 30,
      maxDelay: Duration.minutes(1),
      ...backOff,
    })
    .addRetry({ errors: [sfn.Errors.ALL], maxAttempts: 3, ...backOff });
}

function searchLoop(scope: Construct, functions: Record<Step, IFunction>): sfn.IChainable {
  const evolve = invoke(scope, "Evolve", functions.evolve);
  const shards = new sfn.Map(scope, "Each shard", {
    itemsPath: "$.handedOut",
    itemSelector: {
      job: JsonPath.stringAt("$.job"),
      unit: JsonPath.numberAt("$.unit"),
      generation: JsonPath.numberAt("$.generation"),
      shard: JsonPath.numberAt("$$.Map.Item.Value"),
      shardCount: JsonPath.arrayLength(JsonPath.stringAt("$.handedOut")),
    },
    resultPath: JsonPath.DISCARD,
  }).itemProcessor(invoke(scope, "Evaluate", functions.evaluate));
  return evolve.next(
    new sfn.Choice(scope, "What next")
      .when(Condition.stringEquals("$.next", "evaluate"), shards.next(evolve))
      .when(Condition.stringEquals("$.next", "evolve"), evolve)
      .otherwise(new sfn.Succeed(scope, "Search done", { outputPath: "$.next" })),
  );
}

export function defineWorkflow(
  scope: Construct,
  functions: Record<Step, IFunction>,
  concurrency: number,
): sfn.IChainable {
  const plan = invoke(scope, "Plan", functions.plan);
  // Distributed, so that each search has an execution history of its own.
  const searches = new sfn.DistributedMap(scope, "Each search", {
    itemsPath: "$.round",
    maxConcurrency: concurrency,
    resultPath: JsonPath.DISCARD,
  }).itemProcessor(searchLoop(scope, functions));
  return invoke(scope, "Ingest", functions.ingest)
    .next(plan)
    .next(
      new sfn.Choice(scope, "All searched")
        .when(Condition.booleanEquals("$.done", true), invoke(scope, "Reduce", functions.reduce))
        .otherwise(searches.next(plan)),
    );
}
