// The dispatcher's messages. Any of them may be delivered twice.
import type { Order } from "../events.ts";

export const MESSAGE_GROUP = "fleet";

/** An execution's state, as Step Functions describes it. */
export interface Execution {
  name: string;
  status: string;
  error?: string | null;
  cause?: string | null;
}

export interface Message {
  /** `runs` numbers the ticket's runs from 1, so that a repeated message starts nothing. */
  submit?: { order: Order; runs: number };
  /** A ticket. */
  cancel?: string;
  /** The run confirms that it now uses no more than the share of this revision. */
  narrowed?: { run: string; revision: number };
  /** EventBridge's own fields. Its events of an execution's end can be lost, so it also asks for a review now and then. */
  "detail-type"?: string;
  detail?: Execution;
}

export const REVIEW = "Scheduled Event";
export const STATUS_CHANGE = "Step Functions Execution Status Change";
