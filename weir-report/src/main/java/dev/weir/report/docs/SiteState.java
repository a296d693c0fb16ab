package dev.weir.report.docs;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Scratch;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/**
 * Records what a site's pages were written from. The file is beside the pages, because each machine
 * has its own site.
 */
final class SiteState {
  static final String BASIS = "basis";
  static final String SECRECY = "secrecy";
  static final String COPY = "copy";
  private static final String RUN = "run";
  private static final String EXPIRED = "expired";
  private static final String TABLE = "table:";
  private static final String UNPUBLISHED = "unpublished:";

  private final Path file;
  private final Properties values = new Properties();

  private SiteState(Path file) {
    this.file = file;
  }

  static SiteState in(Path folder) {
    SiteState state = new SiteState(folder.resolve(".state"));
    try {
      state.values.load(new StringReader(Files.readString(state.file)));
    } catch (IOException | IllegalArgumentException absentOrDamaged) {
      state.values.clear();
    }
    return state;
  }

  boolean is(String key, String value) {
    return value.equals(values.getProperty(key));
  }

  /** Returns the last run that has its page. */
  long run() {
    return Long.parseLong(values.getProperty(RUN, "0"));
  }

  /** Returns the last run whose page is too old to keep. */
  long expired() {
    return Long.parseLong(values.getProperty(EXPIRED, "0"));
  }

  void expire(long run) {
    values.setProperty(EXPIRED, String.valueOf(run));
  }

  List<String> tables() {
    return under(TABLE);
  }

  /** Returns the pages that changed since the copy was published, the overview last. */
  List<String> unpublished() {
    return under(UNPUBLISHED).stream()
        .sorted(Comparator.comparing(DataDocs.INDEX::equals))
        .toList();
  }

  private List<String> under(String prefix) {
    return values.stringPropertyNames().stream()
        .filter(key -> key.startsWith(prefix))
        .map(key -> key.substring(prefix.length()))
        .toList();
  }

  /** Forgets all pages, and so also that there is a copy of them. */
  void restart() {
    values.clear();
    Scratch.deleteTree(file);
  }

  /** Records a table's signature, and tells whether it is a new one. */
  boolean changeTable(String table, String signature) {
    return !signature.equals(values.setProperty(TABLE + table, signature));
  }

  void wrote(String page) {
    if (values.containsKey(COPY)) {
      values.setProperty(UNPUBLISHED + page, "");
    }
  }

  void finish(long run, String secrecy, String basis) {
    values.putAll(Map.of(RUN, String.valueOf(run), SECRECY, secrecy, BASIS, basis));
    save();
  }

  void published(String copy) {
    unpublished().forEach(page -> values.remove(UNPUBLISHED + page));
    values.setProperty(COPY, copy);
    save();
  }

  private void save() {
    StringWriter text = new StringWriter();
    values.forEach(
        (key, value) -> text.append(key.toString().replace(":", "\\:") + "=" + value + "\n"));
    AtomicFiles.write(file, text.toString());
  }
}
