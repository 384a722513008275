// A user's program. scripts/test-package.sh compiles and runs it against the installed package.
import assert from "node:assert";
import { App, Stack } from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { EvoFeatureSelection, type Result } from "evoprep";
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

assert.equal(typeof Fleet, "function");

const stack = new Stack(new App(), "Mine");
new EvoprepFleet(stack, "Fleet");
Template.fromStack(stack).resourceCountIs("AWS::StepFunctions::StateMachine", 1);
