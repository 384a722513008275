// A user's program. scripts/test-package.sh compiles and runs it against the installed package.
import assert from "node:assert";
import { App, Stack } from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { EvoFeatureSelection, Model, Pipeline, type Result, runTask } from "evoprep";
import { Fleet } from "evoprep/aws";
import { EvoprepFleet } from "evoprep/cdk";

const rows = Array.from({ length: 60 }, (_, at) => ({ signal: at, noise: (at * 7) % 5 }));
const labels = rows.map(({ signal }) => signal % 30 < 15);
const selection = await new EvoFeatureSelection({ use: ["signal"], check: 2, workers: 2 }).fit(rows, labels);
const result: Result = selection.result;
assert.deepEqual(selection.columns, ["signal"]);
assert.equal(result.verdict?.scores.length, 2);

// @ts-expect-error The types know that folds is a number.
assert.throws(() => new EvoFeatureSelection({ folds: "two" }), /whole number/);

// @ts-expect-error A task's options are typed.
assert.throws(() => new EvoFeatureSelection({ maxColums: 2 }), /Did you mean/);
// @ts-expect-error So is the task that each belongs to.
await assert.rejects(runTask("weight", "none.csv", { target: "y", maxColumns: 2 }));
await assert.rejects(runTask("gp", "none.csv", { target: "y", terms: 2 }));

const pipeline = await new Pipeline([
  new EvoFeatureSelection({ maxColumns: 1, use: ["signal"], check: 0 }),
]).fit(rows, labels);
assert.deepEqual(Model.fromBytes(pipeline.model.toBytes()).predict(rows), labels);

assert.equal(typeof Fleet, "function");

const stack = new Stack(new App(), "Mine");
new EvoprepFleet(stack, "Fleet");
Template.fromStack(stack).resourceCountIs("AWS::StepFunctions::StateMachine", 1);
