import { App, CfnOutput, Stack } from "aws-cdk-lib";
import { EvoprepFleet } from "./fleet.ts";

const stack = new Stack(new App(), "Evoprep");
const fleet = new EvoprepFleet(stack, "Fleet");
new CfnOutput(stack, "Bucket", { value: fleet.bucket.bucketName });
new CfnOutput(stack, "StateMachine", { value: fleet.stateMachine.stateMachineArn });
