// Imported before any client is made. The SDK is pinned to releases that run on Node 20, so its warning is moot.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

/** S3 answers 503 while it spreads a busy prefix, and Step Functions throttles its listings. */
export const PATIENT = { maxAttempts: 8 };
