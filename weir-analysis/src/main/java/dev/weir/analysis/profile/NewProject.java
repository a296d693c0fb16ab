package dev.weir.analysis.profile;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.AtomicFiles;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.TableFolders;
import dev.weir.core.profile.DraftedTable;
import dev.weir.core.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A project that {@code weir init} has written: contracts for a folder's data, or else an example.
 *
 * @param files the files that were written, from the project's folder
 * @param drafted the tables that were found in the data, which are none for the example
 */
public record NewProject(Set<String> files, List<DraftedTable> drafted) {
  private static final List<String> EXAMPLE =
      List.of("tables/orders.yml", "tables/daily_sales.yml", "inbox/2026-01-01/orders.csv");

  /**
   * Writes a project, and overwrites nothing. With {@code example}, the folder's data is ignored.
   */
  public static NewProject create(
      Path folder, boolean example, EngineSettings engine, Consumer<String> warn) {
    refuseExisting(folder, List.of(Settings.FILE));
    List<DataFile> data = example ? List.of() : ProjectDraft.dataIn(folder);
    List<DraftedTable> drafted = data.isEmpty() ? List.of() : draft(data, engine, warn);
    Map<String, String> files = new LinkedHashMap<>(Map.of(Settings.FILE, starter(Settings.FILE)));
    if (drafted.isEmpty()) {
      EXAMPLE.forEach(name -> files.put(name, starter(name)));
    }
    drafted.forEach(
        table -> files.put(Settings.TABLES + "/" + table.table() + ".yml", table.contract()));
    refuseExisting(folder, files.keySet());
    files.forEach((name, text) -> write(folder.resolve(name), text));
    if (!Files.exists(folder.resolve(".gitignore"))) {
      write(folder.resolve(".gitignore"), "lake/\n");
    }
    return new NewProject(files.keySet(), drafted);
  }

  private static List<DraftedTable> draft(
      List<DataFile> data, EngineSettings engine, Consumer<String> warn) {
    try (EngineSession session = engine.open(Scratch::temporary)) {
      ProjectDraft draft = ProjectDraft.of(session, TableFolders.plainAmong(data, warn));
      draft.skipped().forEach(warn);
      if (draft.tables().isEmpty()) {
        throw WeirException.badData(
            "None of the folder's files could be read as a table. For an example project, add"
                + " --example.");
      }
      return draft.tables();
    }
  }

  private static void refuseExisting(Path folder, Collection<String> names) {
    for (String name : names) {
      if (Files.exists(folder.resolve(name))) {
        throw WeirException.invalid(
            "%s exists already, and weir init overwrites nothing. Name an empty or new folder.",
            folder.resolve(name));
      }
    }
  }

  private static String starter(String name) {
    try (InputStream template =
        requireNonNull(NewProject.class.getResourceAsStream("starter/" + name))) {
      return new String(template.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw WeirException.cannot("read the example project", e);
    }
  }

  private static void write(Path file, String text) {
    AtomicFiles.write(file, text);
    try {
      // The file is complete, so the first run need not wait for it to settle.
      Files.setLastModifiedTime(
          file, FileTime.from(Files.getLastModifiedTime(file).toInstant().minusSeconds(60)));
    } catch (IOException e) {
      throw WeirException.cannot("write the project", e);
    }
  }
}
