package dev.weir.pipeline.status;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Rule;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.RowSink;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.BatchReader;
import dev.weir.core.gate.FailedRows;
import dev.weir.core.gate.Gate;
import dev.weir.core.origin.ProductHistory;
import dev.weir.core.project.Project;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.core.validation.Validator;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.pipeline.disclosure.ReleaseTables;
import dev.weir.pipeline.evaluate.checks.DeliveryClock;
import dev.weir.pipeline.evaluate.checks.PublishedRowJudge;
import dev.weir.pipeline.evaluate.draft.PendingChanges;
import dev.weir.pipeline.evaluate.draft.TableTimeline;
import dev.weir.pipeline.evaluate.product.InputAlignment;
import dev.weir.pipeline.evaluate.product.LakeProductHistory;
import dev.weir.pipeline.fingerprint.CheckExtent;
import dev.weir.pipeline.fingerprint.FingerprintTracker;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Answers {@code weir rows}: finds all the rows that failed a check, from the raw copies. */
public final class FailedRowFinder {
  private final LakeView view;
  private final Contract contract;
  private final String name;
  private final @Nullable Check check;

  private final FailureOutput output;
  private final List<String> notices = new ArrayList<>();

  private FailedRowFinder(
      LakeView view, Contract contract, String name, Function<Schema, RowSink> sinks) {
    this.view = view;
    this.contract = contract;
    this.name = name;
    this.check = Lists.find(contract.checks(), own -> own.name().equals(name)).orElse(null);

    this.output = new FailureOutput(view.engine(), sinks);
  }

  /** Hands over the rows, of one delivery if that is given, and returns any notices about them. */
  public static List<String> execute(
      Project project,
      String table,
      String check,
      @Nullable Long delivery,
      Function<Schema, RowSink> sinks) {
    Contract contract = project.require(table);
    requireRows(contract, check);
    try (Lake lake = Lake.require(project.settings());
        EngineSession session = project.settings().engine().open(Scratch::temporary)) {
      return new FailedRowFinder(LakeView.of(project, lake, session), contract, check, sinks)
          .find(delivery);
    }
  }

  private static void requireRows(Contract contract, String name) {
    List<String> known =
        Sql.concat(Lists.map(contract.checks(), Check::name), List.of(FailedRows.RECORDS));
    if (!known.contains(name)) {
      throw WeirException.invalid(
          "%s has no check '%s' with rows. %s", contract.table(), name, Names.suggest(name, known));
    }
    for (Check check : contract.checks()) {
      if (check.name().equals(name) && check.type().judges().isOneValue()) {
        throw FailedRows.measure(check);
      }
    }
  }

  private List<String> find(@Nullable Long number) {
    Schema stored = view.schemaOf(contract.table());
    if (!contract.isProduct()) {
      Check ofTable = number == null && check != null && isSettled() ? check : null;
      if (ofTable != null && ofTable.judgesWholeTable(view.engine())) {
        ofWholeTable(ofTable);
        return notices;
      }
      Optional<FailedRows> reviewed =
          ofTable != null && isFoundByReview(ofTable) && !judgesEachRowAlone()
              ? new PublishedRowJudge(view, PendingChanges.NONE, contract).failures(ofTable)
              : Optional.empty();
      if (reviewed.isPresent()) {
        var unused = output.add(reviewed.get(), null, List.of());
        output.finish(reviewed.get().schema(), false);
        return notices;
      }
      List<Delivery> deliveries = number == null ? judged() : List.of(numbered(number));
      output.expect(
          check == null || contract.listsAllColumns() ? Schema.NONE : stored,
          contract.origin().deliversMessages(),
          deliveries.stream()
              .anyMatch(
                  each ->
                      each.isFolder() || each.path().toLowerCase(Locale.ROOT).endsWith(".zip")));
      deliveries.forEach(this::ofDelivery);
    } else if (number == null) {
      ofProduct();
    } else {
      throw WeirException.invalid(
          contract.table() + " is a product, so it has no deliveries. Leave out --delivery.");
    }
    output.finish(check == null ? FailedRows.UNPARSED : stored, !contract.isProduct());
    return notices;
  }

  private boolean isSettled() {
    return view.states().containsKey(contract.table())
        && view.lake().deliveries().open(contract.table()).stream()
            .noneMatch(FailedRowFinder::isBlocked);
  }

  private static boolean isBlocked(Delivery open) {
    return open.state() == DeliveryState.BLOCKED && !open.isUndone();
  }

  /**
   * Tells whether a check found rows when it judged the published table again. No delivery's
   * verdict has those.
   */
  private boolean isFoundByReview(Check own) {
    InputFingerprint fingerprint = view.fingerprints().recorded(contract.table()).get(own.name());
    return fingerprint != null
        && (fingerprint.status() == Status.FAILED
            || (fingerprint.status() == Status.WARNED
                && CheckExtent.of(own, view.engine()) == CheckExtent.ROWS));
  }

  private boolean judgesEachRowAlone() {
    return check == null
        || (check.type().judges() == CheckType.Judges.ROWS && view.tablesReadBy(check).isEmpty());
  }

  /**
   * Runs a query on the latest release, since another table's change may have made or mended a
   * violation.
   */
  private void ofWholeTable(Check query) {
    Dataset table = view.published().find(contract.table()).orElseThrow();
    view.session().setSqlClock();
    CheckScope scope = CheckScope.of(contract.table(), table, view.published());
    Rule.Query rule =
        (Rule.Query) Validator.bind(view.engine(), query, scope, view.session().now());
    List<Delivery> published = view.lake().deliveries().published(contract.table());
    Long last = published.isEmpty() ? null : published.get(published.size() - 1).id();
    var unused =
        output.add(new FailedRows(rule.violations(), rule.schema(), false), last, List.of());
    output.finish(rule.schema(), false);
  }

  private Delivery numbered(long number) {
    List<Delivery> own =
        Lists.filter(
            view.lake().deliveries().all(contract.table()), delivery -> !delivery.isAbsent());
    String known = own.isEmpty() ? "It has none." : "It has: " + Names.list(own) + ".";
    String error = contract.table() + " has no delivery " + number + ". " + known;
    return Lists.find(own, delivery -> delivery.id() == number)
        .orElseThrow(() -> WeirException.invalid(error));
  }

  /** Returns the blocked delivery, or else the published ones in which the check found rows. */
  private List<Delivery> judged() {
    Optional<Delivery> blocked =
        Lists.find(
            view.lake().deliveries().open(contract.table()),
            open -> isBlocked(open) && !open.isAbsent());
    if (blocked.isPresent()) {
      if (result(blocked.get()).filter(result -> result.failedRows() > 0).isEmpty()) {
        notices.add(
            "Only " + blocked.get() + ", which is blocked, was read. For another, use --delivery.");
      }
      return List.of(blocked.get());
    }
    List<Delivery> published = view.lake().deliveries().published(contract.table());
    if (check != null && isFoundByReview(check)) {
      return published;
    }
    List<Delivery> checked = Lists.filter(published, each -> result(each).isPresent());
    if (check != null && checked.isEmpty() && !published.isEmpty()) {
      String notice =
          "%s has not judged any published delivery. To judge them: weir replay %s --dry-run";
      notices.add(notice.formatted(name, contract.table()));
    }
    return Lists.filter(checked, delivery -> result(delivery).orElseThrow().failedRows() > 0);
  }

  private Optional<CheckResult> result(Delivery delivery) {
    return view.lake().history().verdict(delivery).flatMap(verdict -> verdict.result(name));
  }

  private void ofDelivery(Delivery delivery) {
    DeliveryReader reader = new DeliveryReader(view);
    Tables tables = pastTables(reader).of(delivery);
    Dataset earlier = tables.find(contract.table()).orElse(null);
    Batch batch = reader.read(delivery, earlier == null ? Schema.NONE : earlier.schema());
    EngineSession then = view.session().at(new DeliveryClock(view).recorded(delivery));
    long found = output.add(failures(then, batch, earlier, tables), delivery.id(), batch);
    CheckResult result = result(delivery).orElse(null);
    if (result != null && !result.stopped() && result.failedRows() != found) {
      String counted = Plural.of(result.failedRows(), "failure");
      notices.add(
          "In %s, %s counted %s; today's contract finds %s."
              .formatted(delivery, name, counted, Plural.of(found, "row")));
    }
  }

  private FailedRows failures(
      EngineSession session, Batch batch, @Nullable Dataset earlier, Tables tables) {
    Gate gate = new Gate(session, contract);
    return check == null
        ? FailedRows.unparsed(gate, batch)
        : FailedRows.of(check, gate, batch, earlier, tables);
  }

  /** Builds a product again from the release that its last build read. */
  private void ofProduct() {
    List<Outcome> builds = view.lake().history().builds(contract.table(), 1);
    if (builds.isEmpty()) {
      notices.add(contract.table() + " has not been built yet.");
      return;
    }
    Long builtIn = builds.get(0).release();
    long release =
        pastTables(new DeliveryReader(view))
            .nearestKeptRelease(builtIn != null ? builtIn : view.lake().history().latestRelease());
    Map<String, TableState> states = view.lake().history().tables(release);
    Function<String, TableTimeline> timelines =
        input -> TableTimeline.of(view.lake(), view.contract(input), release);
    Tables published = ReleaseTables.of(view.lake(), view.project(), release, Set.of());
    Function<String, TableState> stateOf =
        input -> states.getOrDefault(input, TableState.empty(input, release, false));
    Tables tables =
        InputAlignment.of(contract.table(), view, stateOf, published).apply(published, timelines);
    InputFingerprint built =
        view.fingerprints().recorded(contract.table()).get(FingerprintTracker.BUILD);
    boolean isPast = builtIn != null && built != null && !built.until().equals(Instant.MAX);
    EngineSession then =
        view.session().at(isPast ? requireNonNull(built).from() : view.session().now());
    ProductHistory past =
        new LakeProductHistory(view, contract.table(), tables, timelines, new TreeMap<>());
    Dataset rows = contract.origin().asProduct().orElseThrow().build(then, tables, past);
    Batch batch = new BatchReader(view.session(), contract).build(rows);
    var unused = output.add(failures(then, batch, null, tables), null, List.of());
  }

  private TablesAtDelivery pastTables(DeliveryReader reader) {
    return new TablesAtDelivery(view, reader, contract, judgesEachRowAlone(), notices);
  }
}
