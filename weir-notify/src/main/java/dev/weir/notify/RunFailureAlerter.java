package dev.weir.notify;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Scratch;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * Alerts one channel when runs fail as a whole, and when they work again. The catalog may be the
 * cause, so what was sent is remembered in a file, and nothing goes through the outbox.
 */
record RunFailureAlerter(NotificationChannel channel, AlertComposer alerts, Settings settings) {
  /** Only the project's own files are named, since another path may hold a variable's value. */
  private static final String PROJECT_FILE = "(weir|tables/[\\p{L}\\p{N}_-]+)\\.ya?ml(:[0-9]+)?";

  /** Sends only the error's file and line, because its text may quote a value or an address. */
  void begin(String location) {
    String cause = location.matches(PROJECT_FILE) ? " because of " + location : "";
    if (alerts.events().contains(Alert.Event.FAILURE) && !told().equals(Optional.of(cause))) {
      send(Alert.Event.FAILURE, Alert.Event.FAILURE.words + cause);
      // Only a run may create the folder, which is for its owner alone.
      if (Files.isDirectory(settings.lake())) {
        AtomicFiles.write(memory(), cause);
      }
    }
  }

  void end() {
    if (told().isPresent()) {
      if (alerts.events().contains(Alert.Event.RECOVERY)) {
        send(Alert.Event.RECOVERY, "runs work again");
      }
      Scratch.deleteTree(memory());
    }
  }

  private Path memory() {
    return settings.lake().resolve(".failure-" + channel.id());
  }

  private Optional<String> told() {
    try {
      return Optional.of(Files.readString(memory()));
    } catch (IOException nothingYet) {
      return Optional.empty();
    }
  }

  private void send(Alert.Event event, String words) {
    String project = String.valueOf(settings.root().getFileName());
    channel.sendNow(alerts.alert(event, project, words, null, List.of()));
  }
}
