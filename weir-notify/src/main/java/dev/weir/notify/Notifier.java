package dev.weir.notify;

import static java.util.Objects.requireNonNull;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Json;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.project.Project;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/**
 * What {@code notify} in {@code weir.yml} asks for after each run. None of it changes a verdict.
 */
public final class Notifier {
  private static final List<String> SENDING = List.of("timeout", "retries");
  private static final List<String> ALERTING =
      Sql.concat(SENDING, List.of("on", "tables", "owners"));
  private static final Map<String, List<String>> OPTIONS =
      new TreeMap<>(
          Map.of(
              "webhook", Sql.concat(ALERTING, List.of("headers")),
              "slack", ALERTING,
              "email", Sql.concat(ALERTING, List.of("smtp", "from", "tls", "user", "password")),
              "openlineage", Sql.concat(SENDING, List.of("headers", "namespace")),
              "prometheus", List.of(),
              "junit", List.of()));

  private final List<NotificationChannel> channels = new ArrayList<>();
  private final List<BiConsumer<RunResult, Journal>> files = new ArrayList<>();
  private final List<Consumer<String>> failureFiles = new ArrayList<>();
  private final List<RunFailureAlerter> outages = new ArrayList<>();

  private Notifier() {}

  /** Refuses a wrong entry, before a run has changed anything. */
  public static Notifier read(Node notify, Project project) {
    Notifier actions = new Notifier();
    for (Node entry : notify.kind() == Node.Kind.MAP ? List.of(notify) : notify.items()) {
      actions.add(kindOf(entry), entry, project);
    }
    outputs(project.settings()).verify();
    return actions;
  }

  /** Returns the files that {@code notify} has a run write. */
  public static OutputFileGuard outputs(Settings settings) {
    OutputFileGuard outputs = new OutputFileGuard(settings.root(), settings.environment());
    for (Node entry :
        settings
            .file()
            .get("notify")
            .map(notify -> notify.kind() == Node.Kind.LIST ? notify.items() : List.of(notify))
            .orElse(List.of())) {
      for (String kind : List.of("junit", "prometheus")) {
        entry
            .get(kind)
            .ifPresent(
                target -> {
                  try {
                    outputs.setting(target, settings.root().resolve(target.filled()));
                  } catch (
                      WeirException
                          toldWhenItIsWritten) { // A report that cannot be written stops no run.
                  }
                });
      }
    }
    return outputs;
  }

  private static String kindOf(Node entry) {
    List<Node> kinds =
        entry.entries().stream()
            .map(Node.Entry::key)
            .filter(key -> OPTIONS.containsKey(key.text()))
            .toList();
    if (kinds.isEmpty()) {
      entry.entries().stream()
          .findFirst()
          .ifPresent(first -> first.key().oneOf("action", OPTIONS.keySet()));
      throw entry.expected("one of " + Names.list(OPTIONS.keySet()));
    }
    if (kinds.size() > 1) {
      throw kinds
          .get(1)
          .error(
              "one entry has two actions, "
                  + kinds.get(0)
                  + " and "
                  + kinds.get(1)
                  + ". Start each with its own '-'.");
    }
    String kind = kinds.get(0).text();
    entry.allowing(Sql.concat(List.of(kind), requireNonNull(OPTIONS.get(kind))));
    return kind;
  }

  private void add(String kind, Node entry, Project project) {
    Settings settings = project.settings();
    Node target = entry.require(kind);
    Environment environment = settings.environment();
    switch (kind) {
      case "webhook" ->
          addAlerts(kind, entry, project, new WebhookSender(target, entry, environment));
      case "slack" -> {
        WebhookSender http = new WebhookSender(target, entry, environment);
        addAlerts(
            kind,
            entry,
            project,
            (text, timeout) ->
                http.send(SlackMessage.message(Json.read(text, Alert.class)), timeout));
      }
      case "email" -> addAlerts(kind, entry, project, new EmailSender(entry, environment));
      case "openlineage" ->
          add(
              new NotificationChannel(
                  kind,
                  entry,
                  new OpenLineageComposer(entry.get("namespace").map(Node::filled).orElse("weir")),
                  new WebhookSender(target, entry, environment)));
      default -> {
        String unused = target.text();
        Consumer<String> file =
            text -> AtomicFiles.write(settings.root().resolve(target.filled()), text);
        if (kind.equals("junit")) {
          files.add((run, journal) -> file.accept(JunitXml.of(run)));
          failureFiles.add(message -> file.accept(JunitXml.ofFailure(message)));
        } else {
          files.add((run, journal) -> file.accept(PrometheusMetrics.of(journal)));
        }
      }
    }
  }

  private void addAlerts(String kind, Node entry, Project project, MessageSender sender) {
    AlertComposer alerts = AlertComposer.read(entry, project);
    NotificationChannel channel = new NotificationChannel(kind, entry, alerts, sender);
    add(channel);
    outages.add(new RunFailureAlerter(channel, alerts, project.settings()));
  }

  private void add(NotificationChannel channel) {
    if (channels.stream().anyMatch(other -> other.id().equals(channel.id()))) {
      throw channel.place().error("this entry repeats an earlier one. Remove it.");
    }
    channels.add(channel);
  }

  /** Tells {@code warn} of whatever could not be done. */
  public void perform(RunResult run, Journal journal, Consumer<String> warn) {
    files.forEach(file -> attempt(() -> file.accept(run, journal), warn));
    attempt(
        () ->
            journal
                .outbox()
                .retain(channels.stream().map(NotificationChannel::id).collect(Collectors.toSet())),
        warn);
    // All are queued before any is sent, so that a slow channel cannot cost another its news.
    channels.forEach(channel -> attempt(() -> channel.queue(run, journal), warn));
    channels.forEach(channel -> attempt(() -> channel.flush(journal.outbox(), warn), warn));
  }

  /** Tells of a run that failed as a whole. It needs neither the contracts nor the catalog. */
  public static void fail(Settings settings, String message, Consumer<String> warn) {
    Optional<Notifier> actions;
    try {
      actions =
          settings
              .file()
              .get("notify")
              .map(notify -> read(notify, new Project(settings, Map.of())));
    } catch (WeirException saidByTheRun) {
      return;
    }
    actions.ifPresent(
        all -> {
          all.failureFiles.forEach(file -> attempt(() -> file.accept(message), warn));
          all.outages.forEach(outage -> attempt(() -> outage.begin(message), warn));
        });
  }

  /** Tells those who heard of a failure that it has passed. */
  public void recover(Consumer<String> warn) {
    outages.forEach(outage -> attempt(outage::end, warn));
  }

  private static void attempt(Runnable action, Consumer<String> warn) {
    try {
      action.run();
    } catch (WeirException e) {
      warn.accept(e.getMessage());
    } catch (RuntimeException e) {
      // Its text could quote an address.
      warn.accept(
          "An action under 'notify' failed unexpectedly with "
              + e.getClass().getName()
              + ". Please report it.");
    }
  }
}
