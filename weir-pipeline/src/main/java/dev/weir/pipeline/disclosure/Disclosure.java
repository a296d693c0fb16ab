package dev.weir.pipeline.disclosure;

import dev.weir.core.Names;
import dev.weir.core.check.Ref;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.lineage.ColumnName;
import dev.weir.core.project.Project;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.RunResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.sensitivity.Sensitivity;
import dev.weir.core.sensitivity.SensitivityMemory;
import dev.weir.core.sensitivity.SensitivityMemory.Marking;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.SensitivityStore;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which of a lake's values may be shown, by today's contracts and by earlier ones. */
public final class Disclosure {
  private static final String UNTRACED =
      "an earlier version of Weir did not record where it comes from";

  private final Project project;
  private final Lake lake;
  private final SensitivityMemory stored;
  private final Set<ColumnName> ofFormat1;

  /** These tables have a sensitive column that format 1 did not know of. */
  private final Set<String> newlySensitive = new HashSet<>();

  private final Sensitivity sensitivity;

  private Disclosure(Project project, Lake lake, UnaryOperator<SensitivityMemory> amend) {
    this.project = project;
    this.lake = lake;
    SensitivityStore catalog = new SensitivityStore(lake.database());
    stored = catalog.read();
    ofFormat1 = catalog.ofFormat1();
    Map<ColumnName, Marking> markings = new TreeMap<>(stored.markings());
    ofFormat1.forEach(column -> markings.putIfAbsent(column, Marking.DROPPED));
    SensitivityMemory memory =
        amend.apply(
            new SensitivityMemory(markings, stored.lineage()).with(project.contracts().values()));
    Sensitivity traced = new Sensitivity(memory);
    Stream.concat(memory.markings().keySet().stream(), memory.lineage().keySet().stream())
        .filter(column -> !ofFormat1.contains(column) && traced.whyHidden(column).isPresent())
        .filter(
            column ->
                !isTraced(memory, column) || memory.markings().get(column) == Marking.SENSITIVE)
        .forEach(column -> newlySensitive.add(column.table()));
    sensitivity = traced.byName().isEmpty() ? traced : new Sensitivity(memory, untraced(memory));
  }

  public static Disclosure of(Project project, Lake lake) {
    return new Disclosure(project, lake, UnaryOperator.identity());
  }

  /** Also takes the lineage of products that have just been built. */
  public static Disclosure of(Project project, Lake lake, Map<ColumnName, Set<ColumnName>> built) {
    return new Disclosure(project, lake, memory -> memory.withLineage(built));
  }

  /**
   * Hides what is hidden before a planned change or after it. A plan is shown before anyone has
   * approved the change, so {@code sensitive: false} counts only if the real lake has recorded it.
   */
  public static Disclosure ofPlan(Project project, Lake overlay, SensitivityMemory recorded) {
    Set<ColumnName> ofFormat1 = new SensitivityStore(overlay.database()).ofFormat1();
    return new Disclosure(
        project, overlay, memory -> memory.withPublicOnlyAsIn(recorded, ofFormat1));
  }

  private static boolean isTraced(SensitivityMemory memory, ColumnName column) {
    return memory.lineage().getOrDefault(column, Set.of()).contains(column);
  }

  /** Returns the hidden columns of products that were last built under format 1. */
  private Map<ColumnName, String> untraced(SensitivityMemory memory) {
    Set<String> traced =
        memory.lineage().keySet().stream()
            .filter(column -> isTraced(memory, column))
            .map(ColumnName::table)
            .collect(Collectors.toSet());
    Map<ColumnName, String> columns = new TreeMap<>();
    for (TableState table : lake.history().tables().values()) {
      if (table.definition() != null && !traced.contains(table.name())) {
        table
            .sensitive()
            .forEach(name -> columns.put(new ColumnName(table.name(), name), UNTRACED));
        if (!newlySensitive.isEmpty()) {
          columns.put(ColumnName.anyOf(table.name()), UNTRACED);
        }
      }
    }
    return columns;
  }

  /** Returns a text that changes whenever a value that could be shown may no longer be. */
  public String secrecy() {
    long erasures = lake.decisions().count(Decision.Kind.ERASE);
    return sensitivity.fingerprint() + (erasures == 0 ? "" : "-" + erasures);
  }

  public Sensitivity sensitivity() {
    return sensitivity;
  }

  /** Returns the project with contracts that know all that is hidden in their tables. */
  public Project project() {
    return sensitivity.applyTo(project);
  }

  /** Hides the sensitive values in an outcome of the present run. */
  public Outcome ofNew(Outcome outcome) {
    return changed(outcome, outcome.reason(), sensitivity::apply);
  }

  /** Hides them in a kept outcome, which may be from before a column became sensitive. */
  public Outcome ofKept(Outcome outcome) {
    // The reason of an aligned product has the watermark as of which it was built.
    boolean hidesWatermark =
        outcome.path() == null
            && outcome.state() == DeliveryState.PUBLISHED
            && alignsByHidden(outcome.table());
    return changed(
        outcome,
        hidesWatermark ? "" : outcome.reason(),
        check ->
            check.sources() != null ? sensitivity.apply(check) : ofFormat1(outcome.table(), check));
  }

  public RunResult ofKept(RunResult run) {
    return new RunResult(
        run.release(),
        run.latestRelease(),
        run.outcomes().stream().map(this::ofKept).toList(),
        run.notices());
  }

  private static Outcome changed(
      Outcome outcome, String reason, UnaryOperator<CheckResult> change) {
    Verdict verdict = outcome.verdict();
    return new Outcome(
        outcome.table(),
        outcome.delivery(),
        outcome.path(),
        outcome.state(),
        reason,
        verdict == null ? null : verdict.map(change),
        outcome.release(),
        outcome.at());
  }

  /** Tells whether a table's watermark may be a value of a hidden column. */
  public boolean hidesWatermark(String table) {
    return watermarksOf(table, new HashSet<>())
        .anyMatch(column -> sensitivity.whyHidden(column).isPresent());
  }

  private boolean alignsByHidden(String table) {
    return project.contracts().containsKey(table)
        && project.contract(table).isProduct()
        && hidesWatermark(table);
  }

  private Stream<ColumnName> watermarksOf(String table, Set<String> seen) {
    Contract contract = project.contracts().get(table);
    if (contract == null || !seen.add(table)) {
      return contract == null ? Stream.of(ColumnName.anyOf(table)) : Stream.empty();
    }
    List<Node> aligned = contract.origin().aligned();
    return Stream.concat(
        Stream.ofNullable(contract.load().watermark()).map(column -> new ColumnName(table, column)),
        aligned.stream().flatMap(input -> watermarksOf(input.text(), seen)));
  }

  /**
   * Hides values in a result of format 1, which does not say where they come from. It has none of a
   * column that was sensitive then, except in a record that did not parse.
   */
  private CheckResult ofFormat1(String table, CheckResult check) {
    Contract contract = project.contracts().get(table);
    boolean readsOthers =
        contract == null
            || contract.isProduct()
            || contract.checks().stream()
                .anyMatch(
                    each ->
                        each.name().equals(check.name())
                            && (!each.refs(Ref.Code.class).isEmpty()
                                || !each.refs(Ref.Other.class).isEmpty()))
            || (check.columns().isEmpty() && check.rows() == null && !check.samples().isEmpty());
    boolean isUnknown =
        newlySensitive.contains(table)
            || (readsOthers && !newlySensitive.isEmpty())
            || (check.check().equals(FailedRows.RECORDS)
                && sensitivity.whyHidden(ColumnName.anyOf(table)).isPresent());
    Map<String, String> reasons = new LinkedHashMap<>();
    if (isUnknown) {
      check.labels().forEach(label -> reasons.put(label, UNTRACED));
      if (check.rows() == null && check.samples().isEmpty() && !check.check().equals("row_count")) {
        reasons.put(CheckResult.OBSERVED, UNTRACED);
        reasons.put(CheckResult.FINDING, UNTRACED);
      }
    }
    return check.hiding(reasons);
  }

  /**
   * Stores what is new in the memory, and takes the values that are now hidden out of the kept
   * results for good. Returns a notice if there were any.
   */
  public Optional<String> remember(Lease lease) {
    if (sensitivity.memory().equals(stored)) {
      return Optional.empty();
    }
    Set<String> changed = new TreeSet<>();
    boolean hidesMore =
        !sensitivity.byName().isEmpty()
            && !sensitivity.fingerprint().equals(new Sensitivity(stored).fingerprint());
    lease.writeDeferred(
        () -> {
          new SensitivityStore(lake.database()).replace(stored, sensitivity.memory());
          if (hidesMore) {
            changed.addAll(lake.history().rewrite(this::ofKept));
            changed.forEach(lake.summaries()::summariseAgain);
          }
        });
    if (!changed.isEmpty()) {
      lease.restartLog();
    }
    return changed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "A column became sensitive, so earlier results of "
                + Names.list(changed)
                + " no longer show values of it.");
  }
}
