// The control-plane calls. AWS allows few of them a second, so only the dispatcher makes any.
import {
  DeleteFunctionCommand,
  GetAccountSettingsCommand,
  LambdaClient,
  paginateListVersionsByFunction,
} from "@aws-sdk/client-lambda";
import {
  DescribeExecutionCommand,
  ExecutionAlreadyExists,
  ExecutionDoesNotExist,
  SFNClient,
  StartExecutionCommand,
  StopExecutionCommand,
} from "@aws-sdk/client-sfn";
import { clientSettings } from "../clients.ts";
import type { Started } from "../events.ts";
import type { Execution } from "./messages.ts";

/** With the listings, this stays under Lambda's 15 requests a second. */
const DELETIONS_AT_ONCE = 8;

export interface Account {
  /** The ARNs of the function versions that a new run calls. */
  versions: string[];
  concurrency(): Promise<number | undefined>;
  /** Starting a run that exists changes nothing. */
  start(started: Started): Promise<void>;
  /** A run that has just started may not be found yet. */
  describe(run: string): Promise<Execution | undefined>;
  stop(run: string): Promise<void>;
  /** Deletes a few versions that are older than `versions`, and returns true once none is left. */
  deleteOlderVersions(): Promise<boolean>;
}

function ignoring(kind: new (...options: never[]) => Error): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof kind)) throw error;
  };
}

async function olderVersions(
  client: LambdaClient,
  arn: string,
): Promise<{ FunctionName: string; Qualifier: string }[]> {
  const [FunctionName, current] = arn.split(":").slice(-2);
  const older = [];
  for await (const { Versions = [] } of paginateListVersionsByFunction({ client }, { FunctionName }))
    older.push(...Versions.filter(({ Version }) => Number(Version) < Number(current)));
  return older.map(({ Version }) => ({ FunctionName, Qualifier: String(Version) }));
}

export function awsAccount(stateMachineArn: string, versions: string[]): Account {
  const [lambda, states] = [new LambdaClient(clientSettings()), new SFNClient(clientSettings())];
  const executionOf = (run: string): { executionArn: string } => ({
    executionArn: `${stateMachineArn.replace(":stateMachine:", ":execution:")}:${run}`,
  });
  return {
    versions,
    concurrency: async () =>
      (await lambda.send(new GetAccountSettingsCommand())).AccountLimit?.UnreservedConcurrentExecutions,
    async start(started) {
      const execution = { stateMachineArn, name: started.run, input: JSON.stringify(started) };
      await states.send(new StartExecutionCommand(execution)).catch(ignoring(ExecutionAlreadyExists));
    },
    async describe(run) {
      const found = await states
        .send(new DescribeExecutionCommand(executionOf(run)))
        .catch(ignoring(ExecutionDoesNotExist));
      return found && { ...found, name: run, status: String(found.status) };
    },
    async stop(run) {
      await states.send(new StopExecutionCommand(executionOf(run))).catch(ignoring(ExecutionDoesNotExist));
    },
    async deleteOlderVersions() {
      const older = (await Promise.all(versions.map((arn) => olderVersions(lambda, arn)))).flat();
      for (const version of older.slice(0, DELETIONS_AT_ONCE))
        await lambda.send(new DeleteFunctionCommand(version));
      return older.length <= DELETIONS_AT_ONCE;
    },
  };
}
