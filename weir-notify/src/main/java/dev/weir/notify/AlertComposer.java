package dev.weir.notify;

import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.Plural;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.Project;
import dev.weir.core.result.DeliveryState;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.ProjectStatus;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes one alert for each kind of event in a run, of the tables that a channel asks for. */
record AlertComposer(Set<Alert.Event> events, Set<String> tables, @Nullable String docs)
    implements NotificationChannel.Composer {
  private static final int MOST_NAMED = 3;

  static AlertComposer read(Node entry, Project project) {
    Collection<Contract> contracts = project.contracts().values();
    Set<String> tables = new HashSet<>();
    // A run that fails as a whole may have no contracts, and concerns every table.
    boolean hasTables = !contracts.isEmpty();
    entry
        .get("tables")
        .filter(list -> hasTables)
        .ifPresent(
            list ->
                list.oneOrMore()
                    .forEach(
                        name -> tables.add(name.oneOf("table", project.contracts().keySet()))));
    for (Node name :
        entry.get("owners").filter(list -> hasTables).map(Node::oneOrMore).orElse(List.of())) {
      String owner =
          name.oneOf(
              "owner",
              contracts.stream().map(Contract::owner).filter(Objects::nonNull).distinct().toList());
      contracts.stream()
          .filter(contract -> owner.equals(contract.owner()))
          .forEach(contract -> tables.add(contract.table()));
    }
    return new AlertComposer(
        entry
            .get("on")
            .map(
                list ->
                    list.oneOrMore().stream()
                        .map(event -> event.oneOf("event", Alert.Event.class))
                        .collect(Collectors.toSet()))
            .orElse(
                Set.of(
                    Alert.Event.BLOCK,
                    Alert.Event.WARNING,
                    Alert.Event.RECOVERY,
                    Alert.Event.FAILURE)),
        tables.isEmpty() ? project.contracts().keySet() : tables,
        project
            .settings()
            .file()
            .get("docs")
            .flatMap(docs -> docs.get("url"))
            .map(Node::text)
            .orElse(null));
  }

  @Override
  public List<String> compose(UnreportedEvents news, Journal journal) {
    Project project = journal.project();
    List<String> messages = new ArrayList<>();
    for (Alert.Event event :
        List.of(
            Alert.Event.RECOVERY, Alert.Event.QUARANTINE, Alert.Event.WARNING, Alert.Event.BLOCK)) {
      List<Alert.Item> items = events.contains(event) ? items(event, news, project) : List.of();
      if (!items.isEmpty()) {
        ProjectStatus status = journal.status();
        messages.add(
            Json.compact(
                new Alert(
                    UUID.randomUUID().toString(),
                    event,
                    status.project(),
                    status.project() + ": " + summary(event, items),
                    Outcome.now(),
                    status.releases().isEmpty() ? 0L : status.releases().get(0).release(),
                    docs,
                    items)));
      }
    }
    return messages;
  }

  private List<Alert.Item> items(Alert.Event event, UnreportedEvents news, Project project) {
    return switch (event) {
      case BLOCK -> items(news.blocked(), Status::blocks, project);
      case WARNING -> items(news.published(), status -> status == Status.WARNED, project);
      case QUARANTINE -> items(news.published(), status -> status == Status.QUARANTINED, project);
      case FAILURE -> List.of();
      case RECOVERY ->
          news.recovered().stream()
              .filter(tables::contains)
              .map(
                  table ->
                      new Alert.Item(
                          table, project.contract(table).owner(), null, null, null, List.of(), ""))
              .toList();
    };
  }

  private List<Alert.Item> items(List<Outcome> outcomes, Predicate<Status> told, Project project) {
    List<Alert.Item> items = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      Verdict verdict = outcome.verdict();
      List<Alert.Failure> checks =
          verdict == null
              ? List.of()
              : verdict.failuresFirst().stream()
                  .filter(check -> told.test(check.status()))
                  .map(Alert.Failure::of)
                  .toList();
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
                project.withRealFiles(outcome.nextStep())));
      }
    }
    return items;
  }

  private static String summary(Alert.Event event, List<Alert.Item> items) {
    List<String> names = items.stream().map(Alert.Item::table).distinct().toList();
    return (names.size() > MOST_NAMED ? Plural.of(names.size(), "table") : Names.list(names))
        + (names.size() == 1 ? " is " : " are ")
        + event.words;
  }
}
