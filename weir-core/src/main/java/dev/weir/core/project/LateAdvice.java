package dev.weir.core.project;

import dev.weir.core.contract.Contract;
import dev.weir.core.result.Advice;

/** Says what to do about a table that is late. */
public final class LateAdvice {
  private LateAdvice() {}

  public static Advice of(Contract contract, Project project) {
    String ask =
        contract
            .origin()
            .asSource()
            .map(source -> "Ask the sender for the next file at " + source.location())
            .orElse("Find out why its source has nothing new");
    return Advice.NONE.and(
        ask + ", or change 'due' in " + project.fileOf(contract.table()) + ", then run",
        project.settings().invocation().line("run"));
  }
}
