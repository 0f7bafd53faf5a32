/**
 * One of the allowed values, or a token. A token is just a `string` or a `number` to the compiler, so only a
 * literal can be refused.
 */
export type BindingOneOf<Allowed, Given extends string | number> =
  | Allowed
  | ({ [Key in never]: true } extends { [Key in Given]: true }
      ? Given
      : Given extends `${string}\${${string}`
        ? Given
        : never);
