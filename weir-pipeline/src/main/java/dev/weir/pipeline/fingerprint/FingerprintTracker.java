package dev.weir.pipeline.fingerprint;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableDependencies;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a product must be rebuilt, or a check must judge a published table again.
 *
 * <p>Each has a {@link InputFingerprint}: its definition, the versions of the tables that it reads,
 * and the time for which the clock cannot change it. It is current for as long as all three hold.
 */
public final class FingerprintTracker {
  /**
   * The key of a product's one fingerprint. A delivered table has its {@link ReadingFingerprint}
   * there, and one under each check's name.
   */
  public static final String BUILD = "";

  private final Project project;
  private final TableDependencies dependencies;
  private final Engine engine;
  private final Lake lake;

  /** The moment as of which waivers count. */
  private final Instant moment;

  private final Map<String, TableState> published;
  private final Map<String, Optional<Map<String, InputFingerprint>>> stored = new HashMap<>();
  private final Map<String, Map<String, InputFingerprint>> inferred = new HashMap<>();

  /** Why something is not current. If there are several reasons, the first of these counts. */
  public enum Cause {
    NEW,
    DEFINITION,
    TABLES,
    CLOCK
  }

  /** Why something is not current, with the tables that have changed if that is the cause. */
  public record Change(Cause cause, List<String> tables) {}

  /** Gives the release that last changed a table, or 0 if none has. */
  public interface TableVersions {
    long of(String table);
  }

  public FingerprintTracker(
      Project project,
      TableDependencies dependencies,
      Engine engine,
      Lake lake,
      Map<String, TableState> published) {
    this.project = project;
    this.dependencies = dependencies;
    this.engine = engine;
    this.lake = lake;
    this.moment = lake.clock().instant();
    this.published = published;
  }

  /**
   * Returns what has changed between a recorded fingerprint and the present one, if anything has.
   */
  public static Optional<Change> change(
      @Nullable InputFingerprint recorded, InputFingerprint present, Instant now) {
    if (recorded == null || !recorded.definition().equals(present.definition())) {
      return Optional.of(new Change(recorded == null ? Cause.NEW : Cause.DEFINITION, List.of()));
    }
    List<String> changed =
        Lists.filter(
            present.versions().keySet(),
            table ->
                !Objects.equals(present.versions().get(table), recorded.versions().get(table)));
    if (!changed.isEmpty()) {
      return Optional.of(new Change(Cause.TABLES, changed));
    }
    return recorded.isValidAt(now)
        ? Optional.empty()
        : Optional.of(new Change(Cause.CLOCK, List.of()));
  }

  /** Returns why a product must be built again. */
  public Optional<Change> change(Contract product, TableVersions versions, Instant now) {
    return change(recorded(product.table()).get(BUILD), ofBuild(product, versions), now);
  }

  public boolean isRedefined(Contract product) {
    InputFingerprint built = recorded(product.table()).get(BUILD);
    return built != null && !built.definition().equals(definition(product));
  }

  public TableVersions published() {
    return table -> Optional.ofNullable(published.get(table)).map(TableState::release).orElse(0L);
  }

  public InputFingerprint ofBuild(Contract product, TableVersions versions) {
    return InputFingerprint.of(
        definition(product), select(dependencies.reads(product.table()), versions));
  }

  public InputFingerprint ofCheck(Contract contract, Check check, TableVersions versions) {
    Set<String> tables = new TreeSet<>();
    if (CheckExtent.of(check, engine) != CheckExtent.NONE) {
      tables.add(contract.table());
      tables.addAll(check.tables(engine, project.contracts().keySet()));
    }
    return InputFingerprint.of(check.fingerprint(), select(tables, versions));
  }

  public static Map<String, Long> select(Collection<String> tables, TableVersions versions) {
    Map<String, Long> selected = new TreeMap<>();
    tables.forEach(table -> selected.put(table, versions.of(table)));
    return selected;
  }

  /** Returns the fingerprint of a product that has been built and has passed as of a moment. */
  public InputFingerprint built(
      Contract product, Verdict verdict, TableVersions versions, Instant moment) {
    Instant until = product.origin().asProduct().orElseThrow().clockUse(engine).expiry(moment);
    List<CheckResult> results = new ArrayList<>();
    for (Check check : product.checks()) {
      for (CheckResult result : verdict.checks()) {
        // A history check would find something else each time that the same rows are built.
        if (result.name().equals(check.name()) && !check.type().needsHistory()) {
          results.add(result);
          until = Collections.min(List.of(until, check.expiry(engine, result, moment)));
        }
      }
    }
    return ofBuild(product, versions)
        .validBetween(moment, until)
        .withResult(Status.PASSED, findings(results));
  }

  /** Returns the fingerprint of a check that has given this result as of a moment. */
  public InputFingerprint judged(
      InputFingerprint fingerprint, Check check, CheckResult result, Instant moment) {
    InputFingerprint found = fingerprint.withResult(result.status(), findings(List.of(result)));
    CheckExtent extent = CheckExtent.of(check, engine);
    return extent == CheckExtent.TABLE
            || (extent == CheckExtent.ROWS && result.status() == Status.FAILED)
        ? found.validBetween(moment, check.expiry(engine, result, moment))
        : found;
  }

  private static String findings(List<CheckResult> results) {
    List<List<?>> found = new ArrayList<>();
    results.stream()
        .filter(result -> result.status() != Status.PASSED)
        .forEach(result -> found.add(List.of(result.name(), result.status(), result.failedRows())));
    return found.isEmpty() ? "" : Fingerprint.of(found);
  }

  public String definition(Contract product) {
    return definition(product.asOf(moment), sensitiveInputs(product));
  }

  /**
   * Returns the hash of a product's definition. It covers what is sensitive in the inputs, because
   * that decides what the product hides.
   */
  static String definition(Contract product, String sensitiveInputs) {
    return Fingerprint.of(
        List.of(
            product.terms(),
            Lists.map(
                product.checks(),
                check -> List.of(check.name(), check.named(), check.fingerprint())),
            sensitiveInputs));
  }

  String sensitiveInputs(Contract product) {
    return dependencies.inputs(product.table()).stream()
        .map(input -> new TreeSet<>(project.contract(input).sensitive()).toString())
        .collect(Collectors.joining());
  }

  /** Returns what the published version of a table was built or judged on. */
  public Map<String, InputFingerprint> recorded(String table) {
    TableState state = published.get(table);
    if (state == null) {
      return Map.of();
    }
    Format1Fingerprints old = new Format1Fingerprints(this, lake, engine, state);
    return stored(state)
        .orElseGet(() -> inferred.computeIfAbsent(table, key -> old.of(project.contract(table))));
  }

  /** Tells whether the catalog has exactly these fingerprints for this version of a table. */
  public boolean isStored(TableState table, Map<String, InputFingerprint> fingerprints) {
    return table.release() == published().of(table.name())
        && stored(table).equals(Optional.of(fingerprints));
  }

  private Optional<Map<String, InputFingerprint>> stored(TableState table) {
    return stored.computeIfAbsent(table.name(), unused -> lake.fingerprints().of(table));
  }
}
