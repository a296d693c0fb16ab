package dev.weir.notify;

import static java.util.Objects.requireNonNull;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.journal.Journal;
import dev.weir.core.project.OutputFileGuard;
import dev.weir.core.project.Project;
import dev.weir.core.project.TableSelection;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Carries out the {@code notify} entries of {@code weir.yml}. None of them changes a verdict. */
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
  private final List<RunFailureAlerter> failureAlerters = new ArrayList<>();

  private final Project project;
  private final Clock clock;

  private Notifier(Project project, Clock clock) {
    this.project = project;
    this.clock = clock;
  }

  /** Reads the entries, and refuses a wrong one before a run has changed anything. */
  public static Notifier read(Node notify, Project project, Clock clock) {
    Notifier notifier = new Notifier(project, clock);
    for (Node entry : notify.kind() == Node.Kind.MAP ? List.of(notify) : notify.items()) {
      String kind = kindOf(entry);
      if (!project.settings().environment().switchesOff(entry.require(kind))) {
        notifier.add(kind, entry);
      }
    }
    outputs(project.settings()).verify();
    return notifier;
  }

  /** Returns the files that {@code notify} has a run write. */
  public static OutputFileGuard outputs(Settings settings) {
    OutputFileGuard outputs = new OutputFileGuard(settings.root(), settings.environment());
    Node notify = entries(settings);
    for (Node entry : notify.kind() == Node.Kind.LIST ? notify.items() : List.of(notify)) {
      for (String kind : List.of("junit", "prometheus")) {
        try {
          entry
              .get(kind)
              .ifPresent(to -> outputs.setting(to, settings.root().resolve(to.filled())));
        } catch (WeirException reportedWhenWritten) {
          // A report that cannot be written stops no run.
        }
      }
    }
    return outputs;
  }

  private static Node entries(Settings settings) {
    return settings.file().get("notify").orElse(Node.list("", List.of()));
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
      Node second = kinds.get(1);
      throw second.error(
          "one entry has two actions, %s and %s. Start each with its own '-'."
              .formatted(kinds.get(0), second));
    }
    String kind = kinds.get(0).text();
    entry.allowing(Sql.concat(List.of(kind), requireNonNull(OPTIONS.get(kind))));
    return kind;
  }

  private void add(String kind, Node entry) {
    Settings settings = project.settings();
    Node target = entry.require(kind);
    Environment environment = settings.environment();
    switch (kind) {
      case "webhook" -> addAlerts(kind, entry, WebhookSender.read(target, entry, environment));
      case "slack" -> {
        MessageSender hook = WebhookSender.read(target, entry, environment);
        addAlerts(kind, entry, (text, timeout) -> hook.send(SlackMessage.of(text), timeout));
      }
      case "email" -> addAlerts(kind, entry, new EmailSender(entry, environment));
      case "openlineage" -> {
        var events =
            new OpenLineageComposer(entry.get("namespace").map(Node::filled).orElse("weir"));
        addChannel(kind, entry, events, WebhookSender.read(target, entry, environment));
      }
      default -> {
        String unused = target.text();
        Consumer<String> file =
            text -> AtomicFiles.write(settings.root().resolve(target.filled()), text);
        if (kind.equals("junit")) {
          files.add((run, journal) -> file.accept(JunitXml.of(run, journal.status(), clock)));
          failureFiles.add(message -> file.accept(JunitXml.ofFailure(message, clock)));
        } else {
          files.add((run, journal) -> file.accept(PrometheusMetrics.of(journal, Map.of(), clock)));
        }
      }
    }
  }

  private void addAlerts(String kind, Node entry, MessageSender sender) {
    AlertComposer alerts = AlertComposer.read(entry, project, clock);
    failureAlerters.add(
        new RunFailureAlerter(addChannel(kind, entry, alerts, sender), alerts, project.settings()));
  }

  private NotificationChannel addChannel(
      String kind, Node entry, NotificationChannel.Composer composer, MessageSender sender) {
    NotificationChannel channel = new NotificationChannel(kind, entry, composer, sender, clock);
    if (channels.stream().anyMatch(other -> other.id().equals(channel.id()))) {
      throw entry.require(kind).error("this entry repeats an earlier one. Remove it.");
    }
    channels.add(channel);
    return channel;
  }

  /** Writes the reports and sends the messages of a run. Failures go to {@code warn}. */
  public void perform(RunResult run, Journal journal, Consumer<String> warn) {
    files.forEach(file -> attempt(() -> file.accept(run, journal), warn));
    Set<String> ids = channels.stream().map(NotificationChannel::id).collect(Collectors.toSet());
    attempt(() -> journal.outbox().retain(ids), warn);
    // All are queued before any is sent, so that a slow channel cannot cost another its news.
    channels.forEach(channel -> attempt(() -> channel.queue(run, journal), warn));
    channels.forEach(channel -> attempt(() -> channel.flush(journal.outbox(), warn), warn));
  }

  /**
   * Reports a run that failed as a whole. It needs neither the contracts nor the catalog.
   *
   * @param tables the run's arguments, which are none for a run of all tables
   */
  public static void fail(
      Settings settings,
      List<String> tables,
      WeirException error,
      Clock clock,
      Consumer<String> warn) {
    Notifier all;
    try {
      all = read(entries(settings), new Project(settings, Map.of()), clock);
    } catch (WeirException reportedByTheRun) {
      return;
    }
    all.failureFiles.forEach(file -> attempt(() -> file.accept(error.getMessage()), warn));
    List<String> named = Lists.map(tables, TableSelection::tableOf);
    all.failureAlerters.forEach(
        alerter -> attempt(() -> alerter.begin(error.location(), named), warn));
  }

  /** Tells each channel that runs work again, once all that failed have worked. */
  public void recover(List<String> tables, Consumer<String> warn) {
    Set<String> named = Set.copyOf(Lists.map(tables, TableSelection::tableOf));
    failureAlerters.forEach(
        alerter -> attempt(() -> alerter.end(named, project.contracts().keySet()), warn));
  }

  private static void attempt(Runnable action, Consumer<String> warn) {
    try {
      action.run();
    } catch (WeirException e) {
      warn.accept(e.getMessage());
    } catch (RuntimeException e) {
      // The exception's message could quote a secret URL.
      warn.accept(
          "An action under 'notify' failed unexpectedly with "
              + e.getClass().getName()
              + ". Please report it.");
    }
  }
}
