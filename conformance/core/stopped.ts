/** Thrown by every wait once the run is over. */
export class Stopped extends Error {
  constructor(readonly why: "budget" | "interrupted") {
    super(why === "budget" ? "the budget ran out" : "the run was interrupted");
  }
}
