package dev.weir.core.project;

import dev.weir.core.contract.Contract;

/** Says what to do about a table that is late. */
public final class LateAdvice {
  private LateAdvice() {}

  public static String nextStep(Contract contract, Project project) {
    String ask =
        contract
            .origin()
            .asSource()
            .map(source -> "Ask the sender for the next file at " + source.location())
            .orElse("Find out why its source has nothing new");
    return ask
        + ", or change 'due' in "
        + project.fileOf(contract.table())
        + ", then run: weir run";
  }
}
