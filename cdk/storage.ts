import { Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import * as iam from "aws-cdk-lib/aws-iam";
import * as s3 from "aws-cdk-lib/aws-s3";
import { SqsDestination } from "aws-cdk-lib/aws-s3-notifications";
import type * as sqs from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";

const abortIncompleteMultipartUploadAfter = Duration.days(1);

/** The bucket is kept when the stack is deleted. */
function privateBucket(scope: Construct, id: string, props: s3.BucketProps): s3.Bucket {
  const bucket = new s3.Bucket(scope, id, {
    blockPublicAccess: s3.BlockPublicAccess.BLOCK_ALL,
    encryption: s3.BucketEncryption.S3_MANAGED,
    enforceSSL: true,
    removalPolicy: RemovalPolicy.RETAIN,
    ...props,
  });
  Validations.of(bucket).acknowledge({
    id: "AwsSolutions-S1",
    reason: "Access logs need a log bucket that the account chooses. Pass an existing bucket that has them.",
  });
  return bucket;
}

export function workBucket(scope: Construct, retention: Duration): s3.Bucket {
  return privateBucket(scope, "WorkBucket", {
    lifecycleRules: [{ expiration: retention, abortIncompleteMultipartUploadAfter }],
  });
}

/** Versions let a job go on reading a table that has been replaced, for as long as it can be resumed. */
export function dataBucket(scope: Construct, retention: Duration): s3.Bucket {
  return privateBucket(scope, "Bucket", {
    versioned: true,
    lifecycleRules: [{ noncurrentVersionExpiration: retention, abortIncompleteMultipartUploadAfter }],
  });
}

/** CDK adds the notification with a custom resource, which keeps the bucket's others. */
export function notifyFromExisting(bucket: s3.IBucket, prefix: string, queue: sqs.Queue): void {
  bucket.addEventNotification(s3.EventType.OBJECT_CREATED, new SqsDestination(queue), { prefix });
}

/** Our own bucket needs no custom resource. */
export function notifyFromOwn(bucket: s3.IBucket, prefix: string, queue: sqs.Queue): void {
  // S3 tries the queue as it makes the bucket, so the policy cannot name the bucket. The function checks it.
  const { policyDependable } = queue.addToResourcePolicy(
    new iam.PolicyStatement({
      principals: [new iam.ServicePrincipal("s3.amazonaws.com")],
      actions: ["sqs:SendMessage"],
      resources: [queue.queueArn],
      conditions: { StringEquals: { "aws:SourceAccount": Stack.of(queue).account } },
    }),
  );
  const resource = bucket.node.defaultChild as s3.CfnBucket;
  if (policyDependable) resource.node.addDependency(policyDependable);
  const filter = { s3Key: { rules: [{ name: "prefix", value: prefix }] } };
  resource.notificationConfiguration = {
    queueConfigurations: [{ event: "s3:ObjectCreated:*", queue: queue.queueArn, filter }],
  };
}
