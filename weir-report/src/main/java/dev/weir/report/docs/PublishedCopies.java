package dev.weir.report.docs;

import dev.weir.core.AtomicFiles;
import dev.weir.core.WeirException;
import dev.weir.core.settings.Settings;
import dev.weir.core.sql.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Remembers the places that a site has been published to, in a file beside its pages. */
record PublishedCopies(Path site) {
  private Path file() {
    return site.resolve(".copies");
  }

  private List<String> locations() {
    try {
      return Files.exists(file()) ? Files.readAllLines(file()) : List.of();
    } catch (IOException e) {
      throw WeirException.cannot("read " + file(), e);
    }
  }

  boolean has(String location) {
    return locations().contains(location);
  }

  void add(String location) {
    if (!has(location)) {
      AtomicFiles.write(
          file(), String.join("\n", Sql.concat(locations(), List.of(location))) + "\n");
    }
  }

  /** Rewrites each copy that is still Weir's, and tells whether all could be reached. */
  boolean renew(Settings settings, Consumer<String> warn) {
    boolean isDone = true;
    for (String location : locations()) {
      try {
        SitePublisher.renew(location, site, settings);
      } catch (WeirException e) {
        warn.accept(
            "The copy of the Data Docs at "
                + location
                + " may show values that are now hidden. "
                + e.getMessage()
                + " If it is gone, remove its line from "
                + file()
                + ".");
        isDone = false;
      }
    }
    return isDone;
  }
}
