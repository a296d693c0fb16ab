package dev.weir.api;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.config.Environment;
import dev.weir.core.config.Node;
import dev.weir.core.config.YamlParser;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractFiles;
import dev.weir.core.contract.SuiteReader;
import dev.weir.core.gate.FileCheck;
import dev.weir.core.origin.OriginType;
import dev.weir.core.settings.Definitions;
import dev.weir.core.settings.VariableExpansion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Says what data must satisfy, as a contract, a Great Expectations suite or an ODCS contract. It
 * never changes, so threads may share it. Making a wrong one throws {@link WeirException}.
 */
public final class Suite {
  private final Contract contract;
  private final List<String> notes = new ArrayList<>();

  private Suite(
      Node root,
      String text,
      Path file,
      String table,
      Map<String, String> parameters,
      Definitions project) {
    this.contract =
        SuiteReader.read(
            VariableExpansion.inSuite(withoutUnknownSource(root), environment()),
            text,
            file,
            table,
            parameters,
            project,
            notes::add);
    FileCheck.requireChecks(contract);
  }

  /**
   * Reads a file of any of the three kinds. In a project, its {@code define} and {@code macros}
   * apply.
   */
  public static Suite load(Path file) {
    return load(file, "", Map.of());
  }

  /**
   * Reads a file as {@link #load(Path)} does.
   *
   * @param table chooses among an ODCS contract's tables
   * @param parameters a Great Expectations suite's {@code $PARAMETER}s: each is JSON, or else text
   */
  public static Suite load(Path file, String table, Map<String, String> parameters) {
    String text = ConfigFile.read(file, file.toString());
    return new Suite(
        SuiteReader.parse(text, file.toString()),
        text,
        file,
        table,
        parameters,
        ContractFiles.definitionsFor(file, null, environment()));
  }

  /** Reads YAML or JSON; {@code table} is the name by which its SQL reads the data. */
  public static Suite parse(String table, String text) {
    return new Suite(
        YamlParser.parse(text, table), text, fileOf(table), table, Map.of(), Definitions.builtIn());
  }

  /** Starts a suite in code; {@code table} is the name by which its SQL reads the data. */
  public static Builder named(String table) {
    return new Builder(table);
  }

  private static Path fileOf(String table) {
    return Path.of(table + ".yml");
  }

  private static Environment environment() {
    return new Environment(System.getenv());
  }

  /** The caller brings the data, so a contract must load without the module of its source. */
  private static Node withoutUnknownSource(Node root) {
    Node from = root.get("from").orElse(null);
    return from == null || OriginType.all().stream().anyMatch(type -> from.has(type.key()))
        ? root
        : Node.map(
            root.location(),
            root.entries().stream().filter(entry -> !entry.name().equals("from")).toList());
  }

  /** Returns a line for each part of an ODCS contract that is only words, and gives no check. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  /** Only Weir's own modules should call this. */
  public Contract contract() {
    return contract;
  }

  /** Collects what a contract's file would say. Columns that it does not name are let through. */
  public static final class Builder {
    private final String table;
    private final Map<String, Object> keys = new LinkedHashMap<>(Map.of("extra_columns", "keep"));
    private final Map<String, Map<String, Object>> columns = new LinkedHashMap<>();
    private final Map<String, List<Object>> columnChecks = new LinkedHashMap<>();
    private final List<Object> checks = new ArrayList<>();

    private Builder(String table) {
      this.table = table;
    }

    /** The column must be there, and pass these checks. */
    public Builder column(String name, Expect... expected) {
      List<Object> own = columnChecks.computeIfAbsent(name, unused -> new ArrayList<>());
      Stream.of(expected).map(Expect::entry).forEach(own::add);
      return describe(name, "checks", own);
    }

    /** Its values must also convert exactly to a contract's type, such as {@code decimal(12,2)}. */
    public Builder column(String name, String type, Expect... expected) {
      return describe(name, "type", type).column(name, expected);
    }

    /** No result or error will hold a value of this column. */
    public Builder sensitive(String column) {
      return describe(column, "sensitive", true);
    }

    /** Adds checks of the table, or of the columns that their parameters name. */
    public Builder check(Expect... expected) {
      Stream.of(expected).map(Expect::entry).forEach(checks::add);
      return this;
    }

    /** Sets another key of a contract, such as {@code max_invalid} or {@code extra_columns}. */
    public Builder set(String key, Object value) {
      keys.put(key, value);
      return this;
    }

    public Suite build() {
      Map<String, Object> all = new LinkedHashMap<>(Map.of("columns", columns, "checks", checks));
      all.putAll(keys);
      return new Suite(
          Node.of("the suite " + table, Json.plain(all)),
          "",
          fileOf(table),
          table,
          Map.of(),
          Definitions.builtIn());
    }

    private Builder describe(String column, String key, Object value) {
      columns.computeIfAbsent(column, unused -> new LinkedHashMap<>()).put(key, value);
      return this;
    }
  }
}
