package dev.weir.core.gate;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.input.InputHints;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * What {@code weir check} judges, which is files or rows of a database, and the tables given beside
 * it.
 */
public final class CheckTarget {
  private final String data;
  private final @Nullable Settings settings;
  private final Map<String, String> files = new LinkedHashMap<>();
  private final List<Selection> selections = new ArrayList<>();
  private final boolean isUrl;

  /**
   * Refuses arguments that contradict each other.
   *
   * @param tables each is NAME=FILE, or a table of the database
   * @param settings the project's, or null outside a project
   */
  public CheckTarget(
      String data,
      List<String> tables,
      @Nullable String databaseTable,
      @Nullable String query,
      @Nullable Settings settings) {
    this.data = data;
    this.settings = settings;
    this.isUrl = data.matches("(?is)(?:jdbc:|postgres[\\w+]*://|\\$\\{env:).*");
    for (String table : tables) {
      String[] parts = table.split("=", 2);
      if (parts.length == 2) {
        if (files.put(parts[0], parts[1]) != null) {
          throw WeirException.invalid(
              "--table names " + parts[0] + " twice. Give several files as a folder or a glob.");
        }
      } else {
        selections.add(Selection.table(table));
      }
    }
    if (databaseTable != null) {
      selections.add(Selection.table(databaseTable));
    }
    if (query != null) {
      selections.add(Selection.query(query));
    }
    if (selections.size() > 1) {
      throw WeirException.invalid(
          "Give one --db-table or one --query. Another table that checks read is --table"
              + " NAME=FILE.");
    }
    if (!selections.isEmpty() && !isDatabase()) {
      // DATA is not repeated, because it may be a mistyped URL with a password.
      throw WeirException.invalid(
          "--db-table, --query and a --table without =FILE need a database as DATA: a postgresql://"
              + " or jdbc: URL, or a name under 'connections' in %s.",
          Settings.FILE);
    }
  }

  private boolean isDatabase() {
    return isUrl
        || (settings != null
            && settings.file().get("connections").filter(all -> all.has(data)).isPresent()
            && (!selections.isEmpty() || !new java.io.File(data).exists()));
  }

  /** Returns the name by which to choose among a suite's tables. */
  public String name() {
    return selections.isEmpty()
        ? (isUrl ? "" : data)
        : selections.get(0).text().replaceFirst("(?s).*[.]", "");
  }

  /** Returns the name for reports. It is never a URL, which may hold a password. */
  public String label(Contract contract) {
    return !isDatabase() ? data : rows(contract).isQuery() ? "the query" : rows(contract).text();
  }

  private Selection rows(Contract contract) {
    return selections.stream()
        .findFirst()
        .or(() -> DatabaseCheck.find().sourceOf(contract))
        .orElseThrow(
            () ->
                WeirException.invalid(
                    "Say what to check in the database, with --db-table TABLE or --query SQL."));
  }

  /** Under a mistyped name, the checks would silently read the project's table instead. */
  private void refuseUnreadTables(
      EngineSession session, Contract contract, Tables published, Consumer<String> warn) {
    if (files.isEmpty()) {
      return;
    }
    Set<String> known = new HashSet<>(files.keySet());
    known.addAll(published.names());
    known.add(contract.table());
    Set<String> read = new TreeSet<>();
    try {
      contract.checks().forEach(check -> read.addAll(check.tables(session.engine(), known)));
    } catch (WeirException reportedByThatCheck) {
      return;
    }
    List<String> unread = Lists.filter(files.keySet(), name -> !read.contains(name));
    if (unread.isEmpty()) {
      return;
    }
    String problem = "No check reads the table " + Names.list(unread) + " of --table.";
    read.removeAll(files.keySet());
    read.remove(contract.table());
    if (!read.isEmpty()) {
      throw WeirException.invalid(
          "%s The checks read %s. Correct the name, or remove the option.",
          problem, Names.list(read));
    }
    // A script may offer the same tables to several suites, and no verdict can be wrong for it.
    warn.accept(problem);
  }

  public Verdict judge(
      EngineSession session,
      Contract contract,
      InputHints hints,
      Tables published,
      Environment environment,
      Consumer<String> warn) {
    refuseUnreadTables(session, contract, published, warn);
    if (!isDatabase()) {
      return FileCheck.run(
          session, data, hints, contract, FileCheck.withFiles(session, files, contract, published));
    }
    Node name = Node.scalar("the command line", Node.Kind.TEXT, data);
    Node connection = isUrl || settings == null ? name : settings.connection(name);
    Tables given = FileCheck.withFiles(session, files, contract, Tables.NONE);
    return DatabaseCheck.find()
        .run(session, connection, environment, rows(contract), contract, given, published);
  }
}
