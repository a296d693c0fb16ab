package dev.weir.pipeline.evaluate.checks;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.builtin.HistoryChecks;
import dev.weir.core.check.Check;
import dev.weir.core.check.CheckScope;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.OnFail;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.LoadStrategy;
import dev.weir.core.gate.ScreenedBatch;
import dev.weir.core.history.HistoryCheckEvaluator;
import dev.weir.core.history.RecordedMetric;
import dev.weir.core.history.TrackedMetric;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.core.sql.Agg;
import dev.weir.core.validation.Validator;
import dev.weir.lake.catalog.BaselineStore;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.path.PathTimes;
import dev.weir.pipeline.read.DeliveryDays;
import dev.weir.pipeline.read.LakeView;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides history checks against the lake's earlier deliveries, and against those that have passed
 * in this attempt. What it measures is kept only with a release.
 */
public final class HistoryCheckJudge {
  /** The most earlier verdicts to read for a check that has no measurements yet. */
  private static final int MOST_RECALLED = 100;

  private final LakeView view;
  private final BiFunction<String, Check, Map<Long, Long>> accepted;
  private final List<BaselineStore.Entry> measured = new ArrayList<>();
  // The measurements by table and metric, and then by delivery or release.
  private final Map<List<String>, Map<Long, RecordedMetric>> known = new HashMap<>();
  private final Set<Long> replaced = new HashSet<>();

  /** A delivery or a build, with the rows that it would add. */
  private record Subject(
      Contract contract,
      @Nullable Delivery delivery,
      Supplier<LocalDate> day,
      Dataset rows,
      Tables tables) {}

  public HistoryCheckJudge(LakeView view) {
    this(view, (table, check) -> Map.of());
  }

  /**
   * The keys that {@code accepted} gives are the deliveries whose failure of a check is accepted.
   */
  public HistoryCheckJudge(LakeView view, BiFunction<String, Check, Map<Long, Long>> accepted) {
    this.view = view;
    this.accepted = accepted;
  }

  /** Returns what it has measured so far. */
  public List<BaselineStore.Entry> measured() {
    return measured;
  }

  /**
   * The deliveries that this one takes the place of are no longer history, unless they are
   * snapshots.
   */
  public Verdict judge(
      Delivery delivery,
      List<Delivery> replaces,
      ScreenedBatch screened,
      Tables tables,
      Verdict verdict) {
    Contract contract = new DeliveryClock(view).contractFor(delivery);
    if (!LoadStrategy.of(contract).isSnapshot()) {
      replaces.forEach(old -> replaced.add(old.id()));
    }
    return judge(
        new Subject(contract, delivery, () -> dayOf(delivery), screened.accepted(), tables),
        verdict);
  }

  /** A build belongs to the day of the latest delivery that brought it about. */
  public Verdict judge(
      Contract product,
      List<Outcome> before,
      ScreenedBatch screened,
      Tables tables,
      Verdict verdict) {
    Supplier<LocalDate> day =
        () ->
            before.stream()
                .filter(outcome -> outcome.state() == DeliveryState.PUBLISHED)
                .filter(outcome -> feeds(outcome.table(), product.table()))
                .map(Outcome::delivery)
                .filter(Objects::nonNull)
                .map(id -> dayOf(view.lake().deliveries().byId(id)))
                .max(Comparator.naturalOrder())
                .orElseGet(() -> LocalDate.ofInstant(view.clock().instant(), ZoneOffset.UTC));
    return judge(new Subject(product, null, day, screened.accepted(), tables), verdict);
  }

  private boolean feeds(String table, String product) {
    return view.dependencies().inputs(product).stream()
        .anyMatch(input -> input.equals(table) || feeds(table, input));
  }

  private LocalDate dayOf(Delivery delivery) {
    return new DeliveryDays(view.lake(), view.project().contracts()).of(delivery);
  }

  private Verdict judge(Subject subject, Verdict verdict) {
    Map<String, Check> checks =
        subject.contract().checks().stream()
            .filter(check -> check.type().needsHistory())
            .collect(Collectors.toMap(Check::name, check -> check));
    return verdict.map(
        result -> {
          Check check = checks.get(result.name());
          return check == null ? result : judge(subject, check, result, verdict);
        });
  }

  private CheckResult judge(Subject subject, Check rule, CheckResult result, Verdict verdict) {
    TrackedMetric metric = TrackedMetric.of(rule, subject.contract());
    String table = subject.contract().table();
    HistoryCheckEvaluator judge =
        new HistoryCheckEvaluator(metric, result, verdict, check -> unhidden(subject, check));
    Delivery delivery = subject.delivery();
    long own = delivery == null ? Long.MAX_VALUE : delivery.id();
    LocalDate day =
        judge.values().flatMap(unused -> dayInData(subject, metric)).orElseGet(subject.day());
    Map<Long, RecordedMetric> all =
        known.computeIfAbsent(
            List.of(table, metric.id()), unused -> stored(subject.contract(), metric));
    Comparator<Map.Entry<Long, RecordedMetric>> inOrder =
        Comparator.<Map.Entry<Long, RecordedMetric>, String>comparing(
                entry -> entry.getValue().day())
            .thenComparing(Map.Entry::getKey);
    RecordedMetric now = new RecordedMetric(day.toString(), judge.values().orElse(Map.of()));
    List<Map.Entry<Long, RecordedMetric>> earlier =
        all.entrySet().stream()
            .filter(entry -> entry.getKey() != own && !replaced.contains(entry.getKey()))
            .filter(entry -> inOrder.compare(entry, Map.entry(own, now)) < 0)
            .sorted(inOrder)
            .toList();
    if (judge.values().isPresent()) {
      all.put(own, now);
      measured.add(new BaselineStore.Entry(table, metric.id(), delivery == null ? null : own, now));
    }
    // What was once accepted as unusual must not make a table impossible to replay.
    boolean onlyWarns =
        metric.check().onFail() == OnFail.WARN
            || (delivery != null && delivery.state() == DeliveryState.PUBLISHED);
    Status failure = onlyWarns ? Status.WARNED : Status.FAILED;
    CheckResult first = judge.judge(day, Lists.map(earlier, Map.Entry::getValue), failure);
    Set<Long> unusual = first.status() == failure ? accepted.apply(table, rule).keySet() : Set.of();
    if (unusual.isEmpty()) {
      return first;
    }
    // An accepted value may be the new normal or a single outlier, and the next delivery may follow
    // either.
    List<RecordedMetric> usual =
        earlier.stream()
            .filter(entry -> !unusual.contains(entry.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    CheckResult second = judge.judge(day, usual, failure);
    return second.status() == Status.PASSED ? second : first;
  }

  private CheckResult unhidden(Subject subject, Check check) {
    Dataset open = new Dataset(subject.rows().rows(), subject.rows().schema());
    return new Validator(view.session())
        .judge(List.of(check), CheckScope.of(subject.contract().table(), open, subject.tables()))
        .get(0)
        .result();
  }

  private Optional<LocalDate> dayInData(Subject subject, TrackedMetric metric) {
    return metric
        .check()
        .args()
        .get(HistoryChecks.DAY)
        .map(column -> view.aggregate(Agg.MAX, subject.rows(), column.text()))
        .flatMap(latest -> PathTimes.dayIn(Json.text(latest), view.clock().instant()));
  }

  private Map<Long, RecordedMetric> stored(Contract contract, TrackedMetric metric) {
    BaselineStore baselines = view.lake().baselines();
    if (contract.isProduct()) {
      return baselines.ofBuilds(contract.table(), metric.id());
    }
    Map<Long, RecordedMetric> found = new HashMap<>();
    int age = 0;
    boolean isSnapshot = LoadStrategy.of(contract).isSnapshot();
    DeliveryState state = isSnapshot ? DeliveryState.REPLACED : DeliveryState.PUBLISHED;
    for (var entry : baselines.ofDeliveries(contract.table(), metric.id(), state).entrySet()) {
      boolean recalls = age++ < MOST_RECALLED && metric.isInEarlierVerdicts();
      entry
          .getValue()
          .or(() -> recalls ? recalled(entry.getKey(), metric) : Optional.empty())
          .ifPresent(each -> found.put(entry.getKey(), each));
    }
    return found;
  }

  private Optional<RecordedMetric> recalled(long id, TrackedMetric metric) {
    Delivery delivery = view.lake().deliveries().byId(id);
    Optional<RecordedMetric> recalled =
        view.lake()
            .history()
            .verdict(delivery)
            .map(metric::recalled)
            .filter(values -> !values.isEmpty())
            .map(values -> new RecordedMetric(dayOf(delivery).toString(), values));
    recalled.ifPresent(
        each -> measured.add(new BaselineStore.Entry(delivery.table(), metric.id(), id, each)));
    return recalled;
  }
}
