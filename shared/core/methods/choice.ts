/** What to train on. Anything absent is left as it is. */
export interface Choice {
  /** 1 for each feature to keep, else 0. */
  features?: Uint8Array;
  /** One for each training row. They multiply the user's own weights. */
  weights?: Float64Array;
  /** The weights count copies of each row. */
  repeated?: boolean;
}
