const SILENT_SECONDS = 30;
/** More than the SDK's 3, because S3 answers 503 while it repartitions a busy prefix. */
const MOST_ATTEMPTS = 8;

/**
 * Every client's settings. By default the SDK waits for ever on a silent connection. Its `requestTimeout` would not
 * do: that only warns, and would also end a long upload that is going well.
 */
export function clientSettings(silentSeconds = SILENT_SECONDS): {
  maxAttempts: number;
  requestHandler: { connectionTimeout: number; socketTimeout: number };
} {
  const milliseconds = 1000 * silentSeconds;
  return {
    maxAttempts: MOST_ATTEMPTS,
    requestHandler: { connectionTimeout: milliseconds, socketTimeout: milliseconds },
  };
}
