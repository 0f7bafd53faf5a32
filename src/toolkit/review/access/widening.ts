/** One way in which a change lets more in or out. */
export interface Widening {
  readonly text: string;
  readonly public?: boolean;
}
