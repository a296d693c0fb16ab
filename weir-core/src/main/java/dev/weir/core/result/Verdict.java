package dev.weir.core.result;

import dev.weir.core.ContractEdit;
import dev.weir.core.ExitCode;
import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.sql.Sql;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/**
 * Holds what the gate found in one batch. Delivered always equals accepted plus rejected.
 *
 * @param accepted records that are loaded, if the batch is published
 * @param rejected records that are quarantined, if the batch is published
 * @param waiting those of the rejected that wait for their parents
 * @param superseded those of the accepted that lose to a newer version of their key
 * @param deleted those of the accepted that remove their key
 * @param notes how the files were read: separator, spellings, lines passed over
 */
public record Verdict(
    long delivered,
    long accepted,
    long rejected,
    long waiting,
    long superseded,
    long deleted,
    List<String> notes,
    List<CheckResult> checks)
    implements Json.Derived {
  public static final String MANIFEST = "manifest";
  public static final String MAX_WAIT = "max_wait";
  public static final String COLUMNS_CHANGED = "columns_changed";

  public static final String UNDONE = "undone";
  public static final String REDELIVERY = "redelivery";
  public static final String ORDER = "order";
  public static final String DAMAGED = "damaged";
  public static final String READABLE = "readable";
  public static final String CUT_OFF = "cut_off";
  public static final String KEY = "key";
  public static final String LOSS = "loss";
  private static final Set<String> BEFORE_COUNTING =
      Set.of(READABLE, MANIFEST, MAX_WAIT, UNDONE, DAMAGED);

  /** Creates a verdict in which no record waits, is superseded or deletes. */
  public Verdict(
      long delivered, long accepted, long rejected, List<String> notes, List<CheckResult> checks) {
    this(delivered, accepted, rejected, 0, 0, 0, notes, checks);
  }

  /** Returns the verdict on a delivery that failed before it was read. */
  public static Verdict unread(CheckResult finding) {
    return of(List.of(finding));
  }

  /** Returns the verdict on a batch that was stopped before its records could be counted. */
  public static Verdict stopped(Status status, String finding) {
    String rule =
        switch (status) {
          case INVALID -> "the contract must fit the tables and files that it reads";
          case ERROR -> "the data must be read and written to its end";
          default -> "the data must be readable";
        };
    return unread(CheckResult.builtIn(READABLE, rule, status, finding));
  }

  public Verdict with(List<CheckResult> more) {
    return withOnly(Sql.concat(checks, more));
  }

  public Verdict map(UnaryOperator<CheckResult> change) {
    return withOnly(checks.stream().map(change).toList());
  }

  private Verdict withOnly(List<CheckResult> results) {
    return new Verdict(delivered, accepted, rejected, waiting, superseded, deleted, notes, results);
  }

  /** Words what the accepted records include, such as " (2 deleted, 1 superseded)". */
  public String ofAccepted() {
    StringJoiner parts = new StringJoiner(", ", " (", ")").setEmptyValue("");
    if (deleted > 0) {
      parts.add(Plural.number(deleted) + " deleted");
    }
    if (superseded > 0) {
      parts.add(Plural.number(superseded) + " superseded");
    }
    return parts.toString();
  }

  /** Returns false if the batch was stopped before its records could be counted. */
  public boolean isCounted() {
    return delivered > 0
        || checks.stream().noneMatch(check -> BEFORE_COUNTING.contains(check.check()));
  }

  /** Tells whether a check of this kind blocks the batch. */
  public boolean failed(String kind) {
    return checks.stream().anyMatch(check -> check.check().equals(kind) && check.status().blocks());
  }

  /** Returns a sentence on why the batch is blocked, or an empty text if it is not. */
  public String reason() {
    List<CheckResult> blocking =
        failuresFirst().stream().filter(check -> check.status().blocks()).toList();
    if (blocking.isEmpty()) {
      return "";
    }
    return (blocking.get(0).status().couldNotRun() ? "Could not pass: " : "Failed: ")
        + Names.list(blocking, CheckResult::name)
        + ".";
  }

  public boolean blocked() {
    return exitCode() != ExitCode.PASSED;
  }

  public ExitCode exitCode() {
    return ExitCode.worstOf(checks.stream().map(check -> check.status().exitCode()));
  }

  /** Returns the results with the worst first, and otherwise in the contract's order. */
  public List<CheckResult> failuresFirst() {
    return checks.stream().sorted(Comparator.comparing(CheckResult::status).reversed()).toList();
  }

  /** Returns a verdict on rows that are no delivery, and so have no counts. */
  public static Verdict of(List<CheckResult> results) {
    return new Verdict(0, 0, 0, List.of(), results);
  }

  /** Returns the result of the check with this name. */
  public Optional<CheckResult> result(String name) {
    return checks.stream().filter(result -> result.name().equals(name)).findFirst();
  }

  public List<CheckResult> blockers() {
    return checks.stream().filter(result -> result.status().blocks()).toList();
  }

  /** Returns the edits that its blocking checks suggest. */
  public List<ContractEdit> edits() {
    return blockers().stream().flatMap(result -> result.edits().stream()).toList();
  }

  /** Returns the {@link #edits} as lines of a contract, or an empty text. */
  public String suggestedYaml() {
    return SuggestedYaml.of(edits());
  }

  @Override
  public Map<String, Object> derivedFields() {
    return edits().isEmpty() ? Map.of() : Map.of("suggested_yaml", suggestedYaml());
  }
}
