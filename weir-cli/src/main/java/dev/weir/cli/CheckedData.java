package dev.weir.cli;

import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.check.Tables;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.DatabaseCheck;
import dev.weir.core.gate.DatabaseCheck.Selection;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.result.Verdict;
import dev.weir.core.settings.Settings;
import dev.weir.pipeline.inspect.TableLookup;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the arguments of {@code weir check} name: files, or rows of a database. */
final class CheckedData {
  private final CheckCommand command;
  private final @Nullable Settings settings;
  private final ProjectOrFiles argument;
  private final Map<String, String> files = new LinkedHashMap<>();
  private final List<Selection> selections = new ArrayList<>();
  private final boolean isUrl;

  CheckedData(CheckCommand command, ProjectOrFiles argument) {
    this.command = command;
    this.settings = argument.settings();
    this.argument = argument;
    this.isUrl = command.data.matches("(?is)(?:jdbc:|postgres[\\w+]*://|\\$\\{env:).*");
    for (String table : command.tables) {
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
    if (command.databaseTable != null) {
      selections.add(Selection.table(command.databaseTable));
    }
    if (command.query != null) {
      selections.add(Selection.query(command.query));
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
              + " or jdbc: URL, or a name under 'connections' in "
              + Settings.FILE
              + ".");
    }
  }

  private boolean isDatabase() {
    return isUrl
        || (settings != null
            && settings.file().get("connections").filter(all -> all.has(command.data)).isPresent()
            && (!selections.isEmpty() || !new java.io.File(command.data).exists()));
  }

  /** The name by which to choose among a suite's tables. */
  String name() {
    return selections.isEmpty()
        ? (isUrl ? "" : command.data)
        : selections.get(0).text().replaceFirst("(?s).*[.]", "");
  }

  /** For reports, so never a URL. */
  String label(Contract contract) {
    return !isDatabase()
        ? command.data
        : rows(contract).isQuery() ? "the query" : rows(contract).text();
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
  private void refuseUnreadTables(EngineSession bench, Contract contract, Tables published) {
    if (files.isEmpty()) {
      return;
    }
    Set<String> known = new HashSet<>(files.keySet());
    known.addAll(published.names());
    known.add(contract.table());
    Set<String> read = new TreeSet<>();
    try {
      contract.checks().forEach(check -> read.addAll(check.tables(bench.engine(), known)));
    } catch (WeirException reportedByThatCheck) {
      return;
    }
    List<String> unread = files.keySet().stream().filter(name -> !read.contains(name)).toList();
    if (unread.isEmpty()) {
      return;
    }
    String problem = "No check reads the table " + Names.list(unread) + " of --table.";
    read.removeAll(files.keySet());
    read.remove(contract.table());
    if (!read.isEmpty()) {
      throw WeirException.invalid(
          problem
              + " The checks read "
              + Names.list(read)
              + ". Correct the name, or remove the option.");
    }
    // A script may offer the same tables to several suites, and no verdict can be wrong for it.
    argument.weir().warn(problem);
  }

  Verdict judge(EngineSession bench, Contract suite) {
    Contract contract = argument.sensitivity().applyTo(suite);
    Tables published = settings == null ? Tables.NONE : TableLookup.all(settings);
    refuseUnreadTables(bench, contract, published);
    if (!isDatabase()) {
      return FileCheck.run(
          bench,
          command.data,
          command.input.hints(),
          contract,
          FileCheck.withFiles(bench, files, contract, published));
    }
    Node data = Node.scalar("the command line", Node.Kind.TEXT, command.data);
    Node connection = isUrl || settings == null ? data : settings.connection(data);
    return DatabaseCheck.find()
        .run(
            bench,
            connection,
            argument.weir().environment(),
            rows(contract),
            contract,
            FileCheck.withFiles(bench, files, contract, Tables.NONE),
            published);
  }
}
