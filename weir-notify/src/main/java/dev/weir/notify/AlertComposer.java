package dev.weir.notify;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.BlockAdvice;
import dev.weir.core.project.Project;
import dev.weir.core.result.Advice;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.notify.Alert.Event;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes one alert for each kind of event in a run, for the tables that a channel asks for. */
record AlertComposer(Set<Event> events, Set<String> tables, @Nullable String docs, Clock clock)
    implements NotificationChannel.Composer {
  private static final int MOST_NAMED = 3;

  static AlertComposer read(Node entry, Project project, Clock clock) {
    Collection<Contract> contracts = project.contracts().values();
    Set<String> tables = new HashSet<>();
    // A run that fails as a whole may have no contracts, and concerns every table.
    if (!contracts.isEmpty()) {
      for (Node name : entry.oneOrMore("tables")) {
        tables.add(name.oneOf("table", project.contracts().keySet()));
      }
      List<String> owners =
          contracts.stream().map(Contract::owner).filter(Objects::nonNull).distinct().toList();
      for (Node name : entry.oneOrMore("owners")) {
        String owner = name.oneOf("owner", owners);
        contracts.stream()
            .filter(contract -> owner.equals(contract.owner()))
            .forEach(contract -> tables.add(contract.table()));
      }
    }
    Set<Event> chosen =
        entry.oneOrMore("on").stream()
            .map(event -> event.oneOf("event", Event.class))
            .collect(Collectors.toSet());
    Optional<Node> docs = project.settings().file().get("docs").flatMap(map -> map.get("url"));
    return new AlertComposer(
        entry.get("on").isPresent() ? chosen : EnumSet.complementOf(EnumSet.of(Event.QUARANTINE)),
        tables.isEmpty() ? project.contracts().keySet() : tables,
        docs.map(Node::text).orElse(null),
        clock);
  }

  @Override
  public List<String> compose(UnreportedEvents news, Journal journal) {
    Project project = journal.project();
    List<String> messages = new ArrayList<>();
    for (Event event :
        List.of(Event.RECOVERY, Event.QUARANTINE, Event.WARNING, Event.LATE, Event.BLOCK)) {
      List<Alert.Item> items = events.contains(event) ? items(event, news, project) : List.of();
      if (!items.isEmpty()) {
        ProjectStatus status = journal.status();
        long release = status.releases().isEmpty() ? 0 : status.releases().get(0).release();
        messages.add(alert(event, status.project(), summary(event, items, news), release, items));
      }
    }
    return messages;
  }

  /** Returns a new alert as JSON. */
  String alert(
      Event event, String project, String summary, @Nullable Long release, List<Alert.Item> items) {
    String id = UUID.randomUUID().toString();
    String title = project + ": " + summary;
    String at = Outcome.timestamp(clock);
    return Json.compact(new Alert(id, event, project, title, at, release, docs, items));
  }

  private List<Alert.Item> items(Event event, UnreportedEvents news, Project project) {
    return switch (event) {
      case BLOCK -> items(news.blocked(), Status::blocks, project);
      case WARNING -> items(news.published(), Status::isWarning, project);
      case QUARANTINE -> items(news.published(), status -> status == Status.QUARANTINED, project);
      case FAILURE -> List.of();
      case LATE ->
          news.late().stream()
              .filter(table -> tables.contains(table.table()))
              .map(
                  table ->
                      new Alert.Item(
                          table.table(),
                          table.owner(),
                          null,
                          null,
                          null,
                          List.of(),
                          table.due(),
                          table.advice()))
              .toList();
      case RECOVERY ->
          Stream.concat(news.recovered().stream(), caughtUp(news).stream())
              .distinct()
              .filter(tables::contains)
              .map(
                  table ->
                      new Alert.Item(
                          table,
                          project.contract(table).owner(),
                          null,
                          null,
                          null,
                          List.of(),
                          null,
                          Advice.NONE))
              .toList();
    };
  }

  private List<Alert.Item> items(List<Outcome> outcomes, Predicate<Status> told, Project project) {
    List<Alert.Item> items = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      Verdict verdict = outcome.verdict();
      List<CheckResult> all = verdict == null ? List.of() : verdict.failuresFirst();
      List<Alert.Failure> checks =
          all.stream().filter(check -> told.test(check.status())).map(Alert.Failure::of).toList();
      if (tables.contains(outcome.table())
          && (!checks.isEmpty() || outcome.state() != DeliveryState.PUBLISHED)) {
        items.add(
            new Alert.Item(
                outcome.table(),
                project.contract(outcome.table()).owner(),
                outcome.delivery(),
                outcome.path(),
                verdict != null && verdict.isCounted() ? verdict.delivered() : null,
                checks,
                null,
                BlockAdvice.of(outcome, project)));
      }
    }
    return items;
  }

  /** An entry that hears of blocks and not of lateness does not hear of its end either. */
  private List<String> caughtUp(UnreportedEvents news) {
    return events.contains(Event.BLOCK) && !events.contains(Event.LATE)
        ? List.of()
        : news.caughtUp();
  }

  private String summary(Event event, List<Alert.Item> items, UnreportedEvents news) {
    List<String> names = items.stream().map(Alert.Item::table).distinct().toList();
    if (event != Event.RECOVERY) {
      return sentence(names, event.words);
    }
    StringJoiner both = new StringJoiner("; ");
    List<String> unblocked = Lists.filter(names, news.recovered()::contains);
    List<String> caughtUp = Lists.filter(names, caughtUp(news)::contains);
    if (!unblocked.isEmpty()) {
      both.add(sentence(unblocked, event.words));
    }
    if (!caughtUp.isEmpty()) {
      both.add(sentence(caughtUp, "no longer late"));
    }
    return both.toString();
  }

  private static String sentence(List<String> names, String words) {
    return (names.size() > MOST_NAMED ? Plural.of(names.size(), "table") : Names.list(names))
        + (names.size() == 1 ? " is " : " are ")
        + words;
  }
}
