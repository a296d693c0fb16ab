package dev.weir.core.project;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.KeyGuards;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Verdict;
import java.util.Optional;

/**
 * Decides which blocks {@code weir accept} takes. An operator can overrule a judgement of a
 * delivery's quality: a check of the contract, {@code max_invalid}, or the loss of rows by a
 * snapshot. Any other block means that Weir cannot tell what to publish, or would break a key or
 * another table.
 */
public final class AcceptRule {
  private AcceptRule() {}

  /** Returns why a blocked outcome cannot be accepted, as a sentence, or nothing if it can. */
  public static Optional<String> obstacle(Outcome block, Project project) {
    Contract contract = project.contracts().get(block.table());
    if (contract == null) {
      return Optional.of("The contract of " + block.table() + " is gone.");
    }
    if (block.delivery() == null) {
      return Optional.of("The block belongs to no delivery.");
    }
    return requireNonNull(block.verdict()).blockers().stream()
        .flatMap(result -> obstacle(result, contract).stream())
        .findFirst();
  }

  private static Optional<String> obstacle(CheckResult result, Contract contract) {
    String name = result.name();
    if (result.status().couldNotRun() || result.stopped()) {
      return Optional.of(name + " could not run, so nobody knows what it would find.");
    }
    if (result.isOfTest(Verdict.KEY)
        || (result.version() != null
            && checkOf(result, contract)
                .filter(check -> KeyGuards.isOne(check, contract))
                .isPresent())) {
      return Optional.of("It failed " + name + ", and a table's key must be present and unique.");
    }
    if (result.version() != null
        || result.isOfTest(FailedRows.RECORDS)
        || result.isOfTest(Verdict.LOSS)) {
      return Optional.empty();
    }
    return Optional.of(
        "It failed %s (%s), which is no check of its quality.".formatted(name, result.rule()));
  }

  /** Returns the check that gave a result, unless it has been changed or removed since. */
  public static Optional<Check> checkOf(CheckResult result, Contract contract) {
    return Lists.find(
        contract.checks(),
        check -> check.name().equals(result.name()) && check.version().equals(result.version()));
  }
}
