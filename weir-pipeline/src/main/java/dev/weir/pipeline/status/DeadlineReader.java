package dev.weir.pipeline.status;

import static java.util.Objects.requireNonNull;

import dev.weir.core.Fingerprint;
import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.due.Schedule;
import dev.weir.core.origin.Source;
import dev.weir.core.result.Deadline;
import dev.weir.core.sql.Sql;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.DeadlineStore;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.catalog.database.Lease;
import dev.weir.pipeline.collect.SeenFiles;
import dev.weir.pipeline.plan.NewDeliveries;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Works out from a lake when the tables with {@code due} expect their next deliveries. */
public final class DeadlineReader {
  /** Earlier deliveries no longer say which deadline the last one met. */
  private static final int RECENT = 100;

  private final LakeView view;
  private final Lake lake;
  private final Instant now;
  private final Map<String, DeadlineStore.Entry> stored;
  private final Map<String, TableState> states;

  DeadlineReader(LakeView view) {
    this.view = view;
    this.lake = view.lake();
    this.now = view.clock().instant().truncatedTo(ChronoUnit.SECONDS);
    this.stored = lake.deadlines().all();
    // The view may be from before the run published.
    this.states = lake.history().tables();
  }

  /**
   * Stores each table's deadline, so that only a new delivery costs a look at the earlier ones.
   * Returns a notice for each table that is known to be late.
   */
  public static List<String> afterRun(LakeView view, Lease lease, Predicate<String> isUnread) {
    DeadlineReader reader = new DeadlineReader(view);
    Map<String, DeadlineStore.Entry> entries = new TreeMap<>();
    List<String> notices = new ArrayList<>();
    for (Contract contract : view.project().contracts().values()) {
      Schedule schedule = contract.due();
      if (schedule != null) {
        DeadlineStore.Entry entry = reader.entry(contract, schedule);
        entries.put(contract.table(), entry);
        Deadline deadline = reader.deadline(contract, schedule, entry);
        if (deadline.late() && !isUnread.test(contract.table())) {
          notices.add(contract.table() + " is late. " + deadline.sentence());
        }
      }
    }
    if (!entries.equals(reader.stored)) {
      lease.writeDeferred(() -> view.lake().deadlines().replace(entries));
    }
    return notices;
  }

  Deadline of(Contract contract, Schedule schedule) {
    return deadline(contract, schedule, entry(contract, schedule));
  }

  private Deadline deadline(Contract contract, Schedule schedule, DeadlineStore.Entry entry) {
    String zone = schedule.zone().getId();
    if (!Instant.parse(entry.dueAt()).isBefore(now)) {
      return new Deadline(entry.dueAt(), zone, false, false, entry.last());
    }
    // A sender is not late because no run has looked yet.
    Instant previous = entry.last() == null ? Instant.MAX : Instant.parse(entry.last().at());
    return inInbox(contract).stream()
        .map(file -> came(file.modified(), previous, now))
        .max(Comparator.naturalOrder())
        .map(came -> schedule.nextDue(List.of(new Schedule.Receipt(came, came))))
        .filter(next -> !next.isBefore(now))
        .map(next -> new Deadline(text(next), zone, false, true, entry.last()))
        .orElse(new Deadline(entry.dueAt(), zone, true, false, entry.last()));
  }

  /** Returns the files that the next run would load. None can pass one that is incomplete. */
  private List<Source.Arrival> inInbox(Contract contract) {
    String table = contract.table();
    Source source = contract.origin().asSource().orElse(null);
    if (source == null
        || lake.deliveries().stall(table).isPresent()
        || !lake.deliveries().open(table).stream().allMatch(NewDeliveries::hasCome)) {
      return List.of();
    }
    try {
      return new SeenFiles(lake, table).news(source.arrivals(view.project().settings()));
    } catch (WeirException reportedAsTheTablesBlock) {
      return List.of();
    }
  }

  private DeadlineStore.Entry entry(Contract contract, Schedule schedule) {
    String table = contract.table();
    TableState state = states.get(table);
    String fingerprint =
        Fingerprint.of(
            List.of(
                contract.terms(),
                state == null ? 0 : state.release(),
                Lists.map(
                    lake.deliveries().recent(table, 1), its -> its.id() + " " + its.state())));
    DeadlineStore.Entry known = stored.get(table);
    boolean isKnown = known != null && known.schedule().equals(schedule.describe());
    if (isKnown && requireNonNull(known).fingerprint().equals(fingerprint)) {
      return known;
    }
    Instant since = isKnown ? Instant.parse(requireNonNull(known).since()) : now;
    List<NewDeliveries.Found> found = newDeliveries(contract, schedule);
    Instant due = found.isEmpty() ? schedule.firstDue(since) : schedule.nextDue(receipts(found));
    Delivery last = found.isEmpty() ? null : found.get(found.size() - 1).delivery();
    return new DeadlineStore.Entry(
        schedule.describe(),
        text(since),
        fingerprint,
        text(due),
        last == null ? null : new Deadline.LastDelivery(last.id(), last.path(), last.arrivedAt()));
  }

  /** Only files can come twice or out of order, because a cursor marks what else is new. */
  private List<NewDeliveries.Found> newDeliveries(Contract contract, Schedule schedule) {
    if (contract.origin().asSource().isPresent()) {
      return NewDeliveries.among(LakeSnapshotReader.order(lake, contract), schedule);
    }
    return Sql.concat(
            lake.deliveries().lastLoaded(contract.table(), RECENT),
            lake.deliveries().open(contract.table()))
        .stream()
        .filter(NewDeliveries::hasCome)
        .sorted(Comparator.comparingLong(Delivery::id))
        .map(delivery -> new NewDeliveries.Found(delivery, Optional.empty()))
        .toList();
  }

  /** What one run took counts once, so a backlog does not meet the deadlines to come. */
  private static List<Schedule.Receipt> receipts(List<NewDeliveries.Found> found) {
    List<Schedule.Receipt> receipts = new ArrayList<>();
    Instant previous = Instant.MAX;
    for (List<NewDeliveries.Found> ofRun :
        Lists.groupBy(found, its -> its.delivery().arrival()).values()) {
      Instant taken = Instant.parse(ofRun.get(ofRun.size() - 1).delivery().arrivedAt());
      Instant came = Instant.MIN;
      for (NewDeliveries.Found each : ofRun) {
        came = Collections.max(List.of(came, came(each.modified(), previous, taken)));
      }
      receipts.add(new Schedule.Receipt(came, taken));
      previous = taken;
    }
    receipts.sort(Comparator.comparing(Schedule.Receipt::taken));
    return receipts.subList(Math.max(0, receipts.size() - RECENT), receipts.size());
  }

  /** A copy may keep an old time, so a file's own counts only since the delivery before it. */
  private static Instant came(Optional<Instant> modified, Instant previous, Instant taken) {
    return modified.filter(time -> time.isAfter(previous) && time.isBefore(taken)).orElse(taken);
  }

  private static String text(Instant moment) {
    return moment.truncatedTo(ChronoUnit.SECONDS).toString();
  }
}
