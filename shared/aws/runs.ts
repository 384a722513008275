// A job's runs are the executions named TICKET-1, TICKET-2 and so on. Only the latest can be running.
import {
  DescribeExecutionCommand,
  type DescribeExecutionOutput,
  ExecutionAlreadyExists,
  ExecutionDoesNotExist,
  type ExecutionListItem,
  paginateListExecutions,
  SFNClient,
  StartExecutionCommand,
  StopExecutionCommand,
} from "@aws-sdk/client-sfn";
import { PATIENT } from "./clients.ts";
import { executionName, type Order } from "./events.ts";

export interface Run extends DescribeExecutionOutput {
  number: number;
  order: Order;
}

export class Runs {
  private readonly client = new SFNClient(PATIENT);
  private readonly stateMachine: string;

  constructor(stateMachine: string) {
    this.stateMachine = stateMachine;
  }

  /** Starting a run that exists changes nothing. */
  async start(order: Order, number: number): Promise<void> {
    const run = { stateMachineArn: this.stateMachine, name: executionName(order.ticket, number) };
    await this.client
      .send(new StartExecutionCommand({ ...run, input: JSON.stringify(order) }))
      .catch((error) => {
        if (!(error instanceof ExecutionAlreadyExists)) throw error;
      });
  }

  async describe(ticket: string, number: number): Promise<Run | undefined> {
    const executionArn = `${this.stateMachine.replace(":stateMachine:", ":execution:")}:${executionName(ticket, number)}`;
    try {
      const found = await this.client.send(new DescribeExecutionCommand({ executionArn }));
      return { ...found, number, order: JSON.parse(found.input as string) };
    } catch (error) {
      if (error instanceof ExecutionDoesNotExist) return undefined;
      throw error;
    }
  }

  async latest(ticket: string): Promise<Run | undefined> {
    let latest: Run | undefined;
    for (;;) {
      const next = await this.describe(ticket, (latest?.number ?? 0) + 1);
      if (!next) return latest;
      latest = next;
    }
  }

  /** Every job's run that has not ended, queued or not. */
  async running(): Promise<ExecutionListItem[]> {
    const query = { stateMachineArn: this.stateMachine, statusFilter: "RUNNING" } as const;
    const running: ExecutionListItem[] = [];
    for await (const { executions = [] } of paginateListExecutions(
      { client: this.client, pageSize: 1000 },
      query,
    )) {
      running.push(...executions.filter(({ mapRunArn }) => !mapRunArn));
    }
    return running;
  }

  async stop({ executionArn }: Run): Promise<void> {
    await this.client.send(new StopExecutionCommand({ executionArn }));
  }
}
