package dev.weir.pipeline.inspect;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.Scratch;
import dev.weir.core.input.StagingWriter;
import dev.weir.core.project.Project;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Decision;
import dev.weir.core.result.GroupResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Release;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Sample;
import dev.weir.core.result.Status;
import dev.weir.core.result.Trend;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Relation;
import dev.weir.core.sql.Sql;
import dev.weir.core.sql.Type;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.LoadRecord;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.pipeline.disclosure.Disclosure;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Presents the catalog's whole history as the tables {@code quality.*}. */
record QualityTables(Settings settings, Lake lake, Scratch scratch) {
  static final String NAMESPACE = "quality";
  static final List<String> NAMES = List.of("deliveries", "results", "releases", "decisions");

  private static final Pattern COUNTS =
      Pattern.compile(
          "delivery|release|run|bytes|delivered|loaded|quarantined|waiting|superseded|deleted|erased|restores|rows_.*|violations_.*");

  Relation read(String name) {
    return switch (name) {
      case "deliveries" ->
          table(
              "delivery table_name path state reason release delivered loaded quarantined bytes"
                  + " sha256 raw arrived_at manifest watermark waiting superseded deleted erased",
              this::deliveries);
      case "results" ->
          table(
              "run checked_at release table_name delivery check_name check_type column_name"
                  + " group_key status rows_checked rows_skipped rows_failed observed rule finding"
                  + " rule_version violations_new violations_open violations_fixed warn_until",
              this::results);
      case "decisions" ->
          table(
              "kind table_name delivery decided_by decided_at reason release details",
              this::decisions);
      default -> table("release published_at tables expired_at restores", this::releases);
    };
  }

  private void decisions(Consumer<List<? extends @Nullable Object>> rows) {
    for (Decision each : lake.decisions().all()) {
      rows.accept(
          Arrays.asList(
              Names.of(each.kind()),
              each.table(),
              each.delivery(),
              each.who(),
              each.at(),
              each.reason().isEmpty() ? null : each.reason(),
              each.release(),
              each.details()));
    }
  }

  private void releases(Consumer<List<? extends @Nullable Object>> rows) {
    Map<Long, String> expiries = lake.history().expiries();
    List<Release> releases = new ArrayList<>(lake.history().releases(Long.MAX_VALUE));
    Collections.reverse(releases);
    for (Release each : releases) {
      String tables = String.join(", ", each.tables());
      String expiry = expiries.get(each.release());
      rows.accept(
          Arrays.asList(each.release(), each.publishedAt(), tables, expiry, each.restores()));
    }
  }

  private void deliveries(Consumer<List<? extends @Nullable Object>> rows) {
    Map<Long, LoadRecord> loads = lake.loads().all(Long.MAX_VALUE);
    Map<String, Long> erased = lake.erasures().counts();
    Map<String, Boolean> hidesWatermark = new HashMap<>();
    for (Delivery delivery : lake.deliveries().all()) {
      Optional<ManifestStore.Listing> listing = lake.manifests().of(delivery);
      Optional<LoadRecord> load =
          Optional.ofNullable(loads.get(delivery.id())).filter(unused -> delivery.loaded() != null);
      String watermark = listing.map(ManifestStore.Listing::watermark).orElse(null);
      boolean isHidden =
          watermark != null
              && hidesWatermark.computeIfAbsent(
                  delivery.table(), table -> disclosure().hidesWatermark(table));
      rows.accept(
          Arrays.asList(
              delivery.id(),
              delivery.table(),
              delivery.path(),
              delivery.state(),
              delivery.reason(),
              delivery.release(),
              delivery.delivered(),
              delivery.loaded(),
              delivery.quarantined(),
              delivery.bytes(),
              delivery.sha256(),
              delivery.raw(),
              delivery.arrivedAt(),
              listing.map(found -> found.manifest().raw()).orElse(null),
              isHidden ? Sample.HIDDEN : watermark,
              load.map(LoadRecord::waiting).orElse(null),
              load.map(LoadRecord::superseded).orElse(null),
              load.map(LoadRecord::deleted).orElse(null),
              erased.getOrDefault(delivery.raw(), 0L)));
    }
  }

  /** Only the contracts tell whether a column has become sensitive since the last run. */
  private Disclosure disclosure() {
    return Disclosure.of(Project.readIfAny(settings), lake);
  }

  private void results(Consumer<List<? extends @Nullable Object>> rows) {
    Disclosure disclosure = disclosure();
    lake.history().forEachOutcome((outcome, run) -> results(run, disclosure.ofKept(outcome), rows));
  }

  private static void results(
      long run, Outcome outcome, Consumer<List<? extends @Nullable Object>> rows) {
    for (CheckResult check : requireNonNull(outcome.verdict()).checks()) {
      List<@Nullable Object> head =
          Arrays.asList(
              run,
              outcome.at(),
              outcome.release(),
              outcome.table(),
              outcome.delivery(),
              check.name(),
              check.check(),
              String.join(", ", check.columns()));
      rows.accept(Sql.concat(head, tail(check, null)));
      check.groups().forEach(group -> rows.accept(Sql.concat(head, tail(check, group))));
    }
  }

  /** Returns the columns from {@code group_key} on, for a whole check or for one of its groups. */
  private static List<@Nullable Object> tail(CheckResult check, @Nullable GroupResult group) {
    RowCounts rows = group == null ? check.rows() : group.rows();
    Object observed = group == null ? check.observed() : group.observed();
    Trend trend = group == null ? check.violations() : null;
    boolean tolerates = !check.status().blocks() && !check.status().isWarning();
    boolean hasFailures = rows != null && rows.failed() > 0;
    boolean isPassed = group != null && group.passed() && !(tolerates && hasFailures);
    return Arrays.asList(
        group == null ? null : Json.compact(group.key()),
        isPassed ? Status.PASSED : check.status(),
        rows == null ? null : rows.judged(),
        rows == null ? null : rows.skipped(),
        rows == null ? null : rows.failed(),
        observed == null ? null : Sample.shortened(Json.text(observed)),
        check.rule(),
        group == null ? check.finding() : null,
        check.version(),
        trend == null ? null : trend.added(),
        trend == null ? null : trend.stillOpen(),
        trend == null ? null : trend.fixed(),
        check.waiver() == null ? null : check.waiver().until());
  }

  private Relation table(String header, Consumer<Consumer<List<? extends @Nullable Object>>> fill) {
    List<String> columns = List.of(header.split(" "));
    try (StagingWriter staged = new StagingWriter(scratch, columns)) {
      fill.accept(row -> staged.add(0, row));
      return staged
          .relation()
          .select(
              columns.stream().map(name -> Sql.column(name).cast(typeOf(name)).as(name)).toList());
    }
  }

  private static Type typeOf(String column) {
    Type other =
        column.endsWith("_at")
            ? Type.TIMESTAMPTZ
            : column.equals("warn_until") ? Type.DATE : Type.TEXT;
    return COUNTS.matcher(column).matches() ? Type.BIGINT : other;
  }
}
