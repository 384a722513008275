// moto does not execute a state machine that CloudFormation made, nor twice one that has a Catch.
// So the machine is made anew for each execution, and the ends of earlier ones are remembered here.
import { setTimeout } from "node:timers/promises";
import {
  CreateStateMachineCommand,
  DeleteStateMachineCommand,
  DescribeExecutionCommand,
  SFNClient,
} from "@aws-sdk/client-sfn";
import { ACCOUNT } from "./synthesise.js";

/** Whether the emulator is moto, which from now on runs state machines and never calls Docker. */
export async function configureMoto(endpoint) {
  const body = JSON.stringify({
    stepfunctions: { execute_state_machine: true },
    lambda: { use_docker: false },
  });
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`${endpoint}/moto-api/config`, { method: "POST", headers, body });
  return response.status === 201;
}

export async function aroundMoto(endpoint, { name, arn, definition }) {
  const client = new SFNClient({ endpoint });
  const ended = new Map();
  let latest;

  async function rememberEnd(executionArn) {
    for (; !ended.has(executionArn); await setTimeout(50)) {
      const { status, input, error, cause } = await client.send(
        new DescribeExecutionCommand({ executionArn }),
      );
      if (status !== "RUNNING") ended.set(executionArn, { executionArn, status, input, error, cause });
    }
  }

  async function recreate() {
    await client.send(new DeleteStateMachineCommand({ stateMachineArn: arn }));
    await client.send(
      new CreateStateMachineCommand({ name, definition, roleArn: `arn:aws:iam::${ACCOUNT}:role/workflow` }),
    );
  }

  await recreate();
  return async ({ action, resource, input }) => {
    if (action === "states:DescribeExecution" && ended.has(resource))
      return { body: JSON.stringify(ended.get(resource)) };
    if (action !== "states:StartExecution") return undefined;
    const executionArn = `${arn.replace(":stateMachine:", ":execution:")}:${input.name}`;
    if (ended.has(executionArn)) return { status: 400, body: '{"__type":"ExecutionAlreadyExists"}' };
    if (executionArn === latest) return undefined;
    if (latest) await rememberEnd(latest).then(recreate);
    latest = executionArn;
    return undefined;
  };
}
