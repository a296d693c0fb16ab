package dev.weir.report.docs;

import dev.weir.core.Plural;
import dev.weir.core.contract.ColumnSpec;
import dev.weir.core.contract.Contract;
import dev.weir.core.journal.Journal;
import dev.weir.core.journal.TableStatistics;
import dev.weir.core.journal.VerdictSummary;
import dev.weir.core.profile.ColumnProfile;
import dev.weir.core.result.Decision;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.HidingReason;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.TableStatus;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows one table: its contract, its columns, and how its deliveries went. */
final class TableView {
  private static final int BATCHES = 30;

  final SiteLinks site;
  final TableStatus table;
  final Contract contract;
  final String contractFile;
  final Optional<TableStatistics> survey;
  final List<String> readers;

  /** This is when the table last got new data. */
  final @Nullable String updated;

  /** The newest entry comes first. */
  final List<Journal.Entry> entries;

  /** The oldest summary comes first. */
  final List<VerdictSummary> digests;

  final List<RuleView> rules;
  final List<Decision> decisions;

  TableView(SiteLinks site, TableStatus table, Journal journal) {
    this.site = site;
    this.table = table;
    this.contract = journal.project().contract(table.table());
    this.contractFile = journal.project().fileOf(table.table());
    this.survey = journal.survey(table.table());
    this.updated = journal.publishedAt(table);
    this.decisions = journal.decisions(table.table(), BATCHES);
    this.readers = readers(table, journal);
    this.digests = journal.digests(table.table(), Long.MAX_VALUE, BATCHES);
    this.entries = journal.entries(table.table(), digests, BATCHES);
    IdentityHashMap<VerdictSummary, Outcome> outcomes = new IdentityHashMap<>();
    Function<VerdictSummary, Outcome> read =
        digest -> outcomes.computeIfAbsent(digest, journal::outcome);
    this.rules =
        contract.checks().stream()
            .filter(check -> check.named() || !check.by().isEmpty() || check.type().needsHistory())
            .flatMap(check -> RuleView.of(check, digests, read).stream())
            .toList();
  }

  /** Returns the products that are built from a table. */
  static List<String> readers(TableStatus table, Journal journal) {
    return journal.status().tables().stream()
        .filter(other -> other.inputs().contains(table.table()))
        .map(TableStatus::table)
        .toList();
  }

  /** Returns the batches, without the verdicts that are only on rules or waiting records. */
  List<VerdictSummary> batches() {
    return digests.stream().filter(digest -> table.product() || digest.delivery() != null).toList();
  }

  /** Returns the page of the run that last judged its block. */
  @Nullable String blockingRun() {
    return digests.stream()
        .filter(digest -> digest.state() == DeliveryState.BLOCKED)
        .reduce((older, newer) -> newer)
        .map(digest -> site.run(digest.run()))
        .orElse(null);
  }

  /** Holds what is known of a column. */
  record Column(
      String name,
      String type,
      @Nullable String whyHidden,
      @Nullable String description,
      @Nullable ColumnProfile profile) {}

  /** Returns the columns that were profiled, and then those that are only declared. */
  List<Column> columns() {
    Map<String, Column> columns = new LinkedHashMap<>();
    for (ColumnProfile profile : survey.map(found -> found.profile().columns()).orElse(List.of())) {
      String name = profile.name();
      String personal =
          "one of them looks personal, and may have slipped in from a sensitive column";
      String hidden = whyHidden(name).orElse(profile.sensitive() ? personal : null);
      String description = contract.column(name).map(ColumnSpec::description).orElse(null);
      columns.put(name, new Column(name, profile.type(), hidden, description, profile));
    }
    for (ColumnSpec spec : contract.columns()) {
      String type = Objects.toString(spec.type(), "");
      String hidden = whyHidden(spec.name()).orElse(null);
      columns.putIfAbsent(
          spec.name(), new Column(spec.name(), type, hidden, spec.description(), null));
    }
    return List.copyOf(columns.values());
  }

  private Optional<String> whyHidden(String column) {
    return Optional.ofNullable(contract.hiddenAmong(List.of(column)).get(column))
        .map(HidingReason::text);
  }

  /** Says which rows the profile is of. */
  String profileNote() {
    if (survey.isEmpty()) {
      return table.release() == null
          ? "Profiles appear once the table has been published."
          : "Not profiled yet. To profile all tables: weir docs";
    }
    TableStatistics found = survey.get();
    boolean isBehind = table.release() != null && found.release() != table.release();
    return "Profiled in release "
        + found.release()
        + (isBehind ? ", before the table last changed" : "")
        + ", from "
        + (found.profile().isPartial()
            ? "a sample of its newest files: " + Plural.number(found.profile().examined()) + " of "
            : "all ")
        + Plural.of(found.profile().rows(), "row")
        + (found.allColumns() ? "." : ", and only its first columns.")
        + (isBehind || !found.isWhole() ? " To profile all of it: weir docs" : "");
  }
}
