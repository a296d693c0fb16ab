package dev.weir.notify;

import dev.weir.core.Fingerprint;
import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Pause;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.journal.AlertOutbox;
import dev.weir.core.journal.Journal;
import dev.weir.core.result.RunResult;
import dev.weir.notify.UnreportedEvents.Memory;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sends messages to one destination. They wait in the outbox until it has accepted them. */
final class NotificationChannel {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(5);
  private static final Duration LONGEST_TIMEOUT = Duration.ofMinutes(5);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);
  private static final Duration BACK_OFF = Duration.ofSeconds(30);
  private static final Duration KEPT = Duration.ofDays(7);
  private static final long DEFAULT_RETRIES = 2;
  private static final long MOST_RETRIES = 10;
  private static final int MOST_REFUSALS = 10;

  private final String kind;
  private final Node entry;
  private final Composer composer;
  private final MessageSender sender;
  private final Clock clock;
  private final Duration timeout;
  private final long retries;
  private Instant backOffUntil = Instant.MIN;

  /** Turns events into the messages of one kind of channel. */
  interface Composer {
    List<String> compose(UnreportedEvents news, Journal journal);
  }

  NotificationChannel(
      String kind, Node entry, Composer composer, MessageSender sender, Clock clock) {
    this.clock = clock;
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

  /** Returns an id that reveals no address, and survives a change of time-out or headers. */
  String id() {
    return Fingerprint.of(
        Stream.of(kind, "on", "tables", "owners", "namespace")
            .map(key -> key + entry.get(key).map(Node::toString).orElse(""))
            .toList());
  }

  private String where() {
    return entry.require(kind).location() + ": ";
  }

  void queue(RunResult run, Journal journal) {
    Optional<Memory> known =
        journal.outbox().memory(id()).map(text -> Json.read(text, Memory.class));
    UnreportedEvents news =
        UnreportedEvents.since(known.orElseGet(() -> Memory.initial(run, journal)), run, journal);
    if (!known.equals(Optional.of(news.memory()))) {
      journal.outbox().add(id(), composer.compose(news, journal), Json.compact(news.memory()));
    }
  }

  void flush(AlertOutbox outbox, Consumer<String> warn) {
    // A follower calls this each second, and must not wait for a dead server or press a busy one.
    if (clock.instant().isBefore(backOffUntil)) {
      return;
    }

    List<AlertOutbox.Message> pending = new ArrayList<>(outbox.pending(id()));
    Instant oldest = clock.instant().minus(KEPT);
    List<AlertOutbox.Message> expired =
        Lists.filter(pending, message -> Instant.parse(message.queuedAt()).isBefore(oldest));
    if (!expired.isEmpty()) {
      expired.forEach(outbox::remove);
      pending.removeAll(Set.copyOf(expired));
      String lost = Plural.of(expired.size(), kind + " message");
      warn.accept(where() + "gave up on " + lost + " after " + Plural.of(KEPT) + ".");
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
          warn.accept(where() + e.getMessage() + ".");
          continue;
        }
        backOffUntil = clock.instant().plus(Collections.max(List.of(BACK_OFF, e.retryAfter)));
        failures.add(String.valueOf(e.getMessage()));
        if (e.remedy != MessageSender.Remedy.SKIP_MESSAGE || failures.size() == MOST_REFUSALS) {
          break;
        }
      }
    }
    if (unsent > 0) {
      String what = Plural.of(unsent, kind + " message") + ": " + failures.get(0);
      warn.accept(where() + "could not send " + what + ". The next run tries again.");
    }
  }

  /** Sends a message at once, without keeping it in the outbox. */
  void sendNow(String text) {
    try {
      send(text);
    } catch (MessageSender.Failure e) {
      if (e.remedy != MessageSender.Remedy.NONE) {
        throw WeirException.couldNotRun(
            where() + "could not send a " + kind + " message: " + e.getMessage() + ".");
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
