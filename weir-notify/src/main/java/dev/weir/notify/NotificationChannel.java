package dev.weir.notify;

import dev.weir.core.Fingerprint;
import dev.weir.core.Json;
import dev.weir.core.Pause;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.journal.AlertOutbox;
import dev.weir.core.journal.Journal;
import dev.weir.core.result.RunResult;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One destination of messages, which wait in the outbox until it has taken them. */
final class NotificationChannel {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration REST = Duration.ofSeconds(30);
  private static final Duration KEPT = Duration.ofDays(7);
  private static final long DEFAULT_RETRIES = 2;
  private static final long MOST_RETRIES = 10;
  private static final int MOST_REFUSALS = 10;

  private final String kind;
  private final Node entry;
  private final Composer composer;
  private final MessageSender sender;
  private final Duration timeout;
  private final long retries;
  private Instant restUntil = Instant.MIN;

  /** Words news as messages. */
  interface Composer {
    List<String> compose(UnreportedEvents news, Journal journal);
  }

  NotificationChannel(String kind, Node entry, Composer composer, MessageSender sender) {
    this.kind = kind;
    this.entry = entry;
    this.composer = composer;
    this.sender = sender;
    this.timeout = entry.get("timeout").map(Node::duration).orElse(DEFAULT_TIMEOUT);
    this.retries = entry.get("retries").map(Node::count).orElse(DEFAULT_RETRIES);
    if (timeout.isZero() || timeout.compareTo(LONGEST_TIMEOUT) > 0) {
      throw entry.require("timeout").expected("a length of time from 1ms to 5m");
    }
    if (retries > MOST_RETRIES) {
      throw entry.require("retries").expected("a number up to " + MOST_RETRIES);
    }
  }

  /** Stays the same when only the way to send changes, and gives away no address. */
  String id() {
    return Fingerprint.of(
        Stream.of(kind, "on", "tables", "owners", "namespace")
            .map(key -> key + entry.get(key).map(Node::toString).orElse(""))
            .toList());
  }

  Node place() {
    return entry.require(kind);
  }

  void queue(RunResult run, Journal journal) {
    Optional<UnreportedEvents.Memory> known =
        journal.outbox().memory(id()).map(text -> Json.read(text, UnreportedEvents.Memory.class));
    UnreportedEvents news =
        UnreportedEvents.since(
            known.orElseGet(() -> UnreportedEvents.Memory.atFirst(run, journal)), run, journal);
    if (!known.equals(Optional.of(news.memory()))) {
      journal.outbox().add(id(), composer.compose(news, journal), Json.compact(news.memory()));
    }
  }

  void flush(AlertOutbox outbox, Consumer<String> warn) {
    // A follower comes by each second, and must neither wait for a dead server nor press a busy
    // one.
    if (Instant.now().isBefore(restUntil)) {
      return;
    }
    String where = place().location() + ": ";
    List<AlertOutbox.Message> pending = new ArrayList<>(outbox.pending(id()));
    Instant oldest = Instant.now().minus(KEPT);
    List<AlertOutbox.Message> expired =
        pending.stream()
            .filter(message -> Instant.parse(message.queuedAt()).isBefore(oldest))
            .toList();
    if (!expired.isEmpty()) {
      expired.forEach(outbox::remove);
      pending.removeAll(Set.copyOf(expired));
      warn.accept(
          where
              + "gave up on "
              + Plural.of(expired.size(), kind + " message")
              + " after "
              + Plural.of(KEPT)
              + ".");
    }
    int unsent = pending.size();
    List<String> failures = new ArrayList<>();
    for (AlertOutbox.Message message : pending) {
      try {
        send(message.text());
        outbox.remove(message);
        unsent--;
      } catch (MessageSender.Failure e) {
        if (e.remedy == MessageSender.Remedy.NONE) {
          outbox.remove(message);
          unsent--;
          warn.accept(where + e.getMessage() + ".");
          continue;
        }
        restUntil = Instant.now().plus(Collections.max(List.of(REST, e.retryAfter)));
        failures.add(String.valueOf(e.getMessage()));
        if (e.remedy != MessageSender.Remedy.PASS_OVER || failures.size() == MOST_REFUSALS) {
          break;
        }
      }
    }
    if (unsent > 0) {
      warn.accept(
          where
              + "could not send "
              + Plural.of(unsent, kind + " message")
              + ": "
              + failures.get(0)
              + ". The next run tries again.");
    }
  }

  /** Past the outbox. */
  void sendNow(String text) {
    try {
      send(text);
    } catch (MessageSender.Failure e) {
      if (e.remedy != MessageSender.Remedy.NONE) {
        throw WeirException.couldNotRun(
            place().location()
                + ": could not send a "
                + kind
                + " message: "
                + e.getMessage()
                + ".");
      }
    }
  }

  private void send(String text) throws MessageSender.Failure {
    for (int retry = 0; ; retry++) {
      try {
        sender.send(text, timeout);
        return;
      } catch (MessageSender.Failure e) {
        Duration pause =
            Collections.max(List.of(FIRST_PAUSE.multipliedBy(1L << retry), e.retryAfter));
        if (e.remedy != MessageSender.Remedy.RETRY
            || retry == retries
            || e.retryAfter.compareTo(LONGEST_PAUSE) > 0) {
          throw e;
        }
        Pause.of(Collections.min(List.of(pause, LONGEST_PAUSE)));
      }
    }
  }
}
