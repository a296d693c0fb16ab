package dev.weir.notify;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Lists;
import dev.weir.core.Scratch;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Alerts one channel when runs fail as a whole, and when they work again. The catalog may be the
 * cause, so what was sent is remembered in a file, and nothing goes through the outbox.
 */
record RunFailureAlerter(NotificationChannel channel, AlertComposer alerts, Settings settings) {
  /** Only the project's own files are named, since another path may hold a variable's value. */
  private static final String PROJECT_FILE = "(weir|tables/[\\p{L}\\p{N}_-]+)\\.ya?ml(:[0-9]+)?";

  /** Stands in the memory for a run that named no table. */
  private static final String ALL = "*";

  /**
   * Sends only the error's file and line, because its text may quote a value or an address. The
   * memory has that cause, and then a line for each table that a failed run named.
   */
  void begin(String location, List<String> named) {
    String cause = location.matches(PROJECT_FILE) ? " because of " + location : "";
    List<String> told = told();
    Set<String> failed = new TreeSet<>(failed(told));
    boolean isNew =
        failed.addAll(named.isEmpty() ? List.of(ALL) : named) || !told.get(0).equals(cause);
    if (alerts.events().contains(Alert.Event.FAILURE) && isNew) {
      send(Alert.Event.FAILURE, Alert.Event.FAILURE.words + cause);
      // Only a run may create the folder, which is for its owner alone.
      if (Files.isDirectory(settings.lake())) {
        remember(cause, failed);
      }
    }
  }

  /** A run of some tables does not show that the runs of others work again. */
  void end(Set<String> named, Set<String> contracts) {
    List<String> told = told();
    List<String> failing =
        Lists.filter(
            failed(told),
            table ->
                !named.isEmpty()
                    && !named.contains(table)
                    && (table.equals(ALL) || contracts.contains(table)));
    if (!failing.isEmpty()) {
      remember(told.get(0), failing);
    } else if (!told.isEmpty()) {
      if (alerts.events().contains(Alert.Event.RECOVERY)) {
        send(Alert.Event.RECOVERY, "runs work again");
      }
      Scratch.deleteTree(memory());
    }
  }

  private Path memory() {
    return settings.lake().resolve(".failure-" + channel.id());
  }

  private void remember(String cause, Collection<String> failed) {
    AtomicFiles.write(memory(), cause + "\n" + String.join("\n", failed));
  }

  private static List<String> failed(List<String> told) {
    return told.stream().skip(1).toList();
  }

  private List<String> told() {
    try {
      return List.of(Files.readString(memory()).split("\n", -1));
    } catch (IOException nothingYet) {
      return List.of();
    }
  }

  private void send(Alert.Event event, String words) {
    String project = String.valueOf(settings.root().getFileName());
    channel.sendNow(alerts.alert(event, project, words, null, List.of()));
  }
}
