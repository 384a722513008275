import { Duration } from "aws-cdk-lib";
import * as sqs from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";

/** The timeout of a function that reads a queue. */
export const READER_TIMEOUT = Duration.minutes(1);

const COMMON = {
  encryption: sqs.QueueEncryption.SQS_MANAGED,
  enforceSSL: true,
  retentionPeriod: Duration.days(14),
};

/** A message that still fails after this long goes to the dead-letter queue. */
const SECONDS_OF_TRYING = 3600;

function addQueue(
  scope: Construct,
  ids: { queue: string; deadLetters: string },
  { visibilityTimeout, ...props }: sqs.QueueProps & { visibilityTimeout: Duration },
): sqs.Queue {
  const maxReceiveCount = Math.ceil(SECONDS_OF_TRYING / visibilityTimeout.toSeconds());
  const deadLetters = new sqs.Queue(scope, ids.deadLetters, { ...COMMON, fifo: props.fifo });
  return new sqs.Queue(scope, ids.queue, {
    ...COMMON,
    visibilityTimeout,
    deadLetterQueue: { queue: deadLetters, maxReceiveCount },
    ...props,
  });
}

export function addQueues(scope: Construct): Record<"uploads" | "mailbox", sqs.Queue> {
  const timeouts = (count: number): Duration => Duration.seconds(count * READER_TIMEOUT.toSeconds());
  return {
    // Six times the function's timeout, as AWS advises, so that throttled batches can be tried again.
    uploads: addQueue(
      scope,
      { queue: "Uploads", deadLetters: "DeadLetters" },
      { visibilityTimeout: timeouts(6) },
    ),
    // A failed batch blocks a FIFO queue, so it is tried again sooner.
    // EventBridge gives its messages no deduplication id, so one is made from their content.
    mailbox: addQueue(
      scope,
      { queue: "Mailbox", deadLetters: "DeadMail" },
      { visibilityTimeout: timeouts(1.5), fifo: true, contentBasedDeduplication: true },
    ),
  };
}
