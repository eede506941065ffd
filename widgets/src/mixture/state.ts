import type { Fit, FocusedState } from "../gene/fit";

export type Mixture = NonNullable<Fit["parameters"]>;

/** The traits of Python's `MixtureLab`. */
export interface State extends FocusedState, Mixture {
  /** The log-likelihoods, and the fitted parameters. */
  _scoreboard: { tried: number; fitted: number; parameters: Mixture };
}
